"""A link must draw what is on the screen, and the code must print it."""

import ast
import html
import itertools
import re
from itertools import islice
from unicodedata import normalize

import pytest
from hypothesis import given

from nlpdemo.runtime import progress
from nlpdemo.topics.generation import decoding
from nlpdemo.ui.classroom import share
from nlpdemo.ui.classroom.snippets import snippet
from nlpdemo.ui.core import jobs
from nlpdemo.ui.core.examples import examples
from nlpdemo.ui.core.filters import visible
from nlpdemo.ui.shell import TABS
from tests.strategies import awkward_text

QUICK = {"generation": {"length": 6, "depth": 3}, "train": {"epochs": 1}}
OWN_NGRAM = {"model": "ngram", "source": "own", "corpus": "a b c\na b d\na b", "prompt": "a"}
STORY = (
    "Anna lives in Oslo. On Monday, after a long and rather dull meeting, she met Tavrenko in Rome."
)
NOTES = "\n".join(f"note{i} is about {'cats ' * i}and dogs" for i in range(12))

# A tab, its fields, and the clicks in its result.
EXAMPLES = [(tab, example.fields, []) for tab in TABS for example in examples(tab)]
CLICKED = [
    ("tokens", {"view": "lattice", "text": "研究生命的起源，南京市长江大桥"}, [{"sentence": 1}]),
    ("tokens", {"view": "merges", "text": "low low lower lowest lowest"}, [{"merges": 1}]),
    ("tfidf", {"documents": NOTES, "query": "cats"}, [{"first": 8}, {"document": 9, "term": "is"}]),
    ("vectors", {"question": "learn", "epoch": 4}, [{"sentence": 3, "word": 2}]),
    ("entities", {"view": "hmm", "text": STORY}, [{"sentence": 1, "word": 14, "tag": 2}]),
    ("entities", {"view": "hmm", "text": STORY}, [{"sentence": 1, "word": 2, "stepping": True}]),
    ("entities", {"view": "crf", "text": STORY}, [{"sentence": 1, "word": 16}]),
    ("attention", {}, [{"layer": 2, "head": 4}, {"query": 4, "key": 1}, {"key": 3}]),
    ("attention", {"model": "gpt2", "text": STORY * 2}, [{"layer": 0, "head": 1}]),
    ("generation", {"prompt": "The library opens at"}, [{"append": " 7"}]),
    ("generation", {"prompt": "The library opens at"}, [{"at": 3}]),
    ("generation", {"prompt": "The library opens at"}, [{"at": 0, "instead": 767}, {"at": 2}]),
    ("generation", OWN_NGRAM | {"smoothing": "none"}, [{"at": 1, "instead": 4}]),  # 4 is "c"
    ("generation", OWN_NGRAM | {"smoothing": "none"}, [{"at": 1, "instead": 1}]),  # 1 is the end
    ("senses", {"word": "hot"}, [{"sense": 2}]),
    ("senses", {"view": "context", "text": "The bank by the bank."}, [{"start": 16, "end": 20}]),
    ("senses", {"view": "context"}, [{"start": 36, "end": 41}]),
    ("grammar", {"view": "cky"}, [{"filled": 9}, {"filled": 9, "cell": 1}]),
    ("grammar", {"text": "Hi. I saw a man with a hat."}, [{"sentence": 1, "word": 1}]),
    ("grammar", {"view": "shift_reduce"}, [{"step": 9}]),
    ("attention", {"view": "follow"}, [{"token": 2, "stage": 3, "step": 3, "head": 4, "page": 2}]),
    ("networks", {}, [{"step": 31, "word": 1, "text": 2}]),
    ("networks", {"view": "gates"}, [{"rank": 3, "token": 1}]),
    ("networks", {"view": "convolution"}, [{"filter": 0, "token": 1}]),
    ("translation", {"text": "I like tea. Do you?"}, [{"row": 2, "sentence": 1}]),
    ("translation", {"view": "steps", "text": "I like tea. Do you?"}, [{"sentence": 1}]),
    ("translation", {"view": "bleu"}, [{"row": 0}]),
    ("questions", {}, [{"sentence": 1}, {"sentence": 1, "passage": 4}]),
    ("questions", {"view": "read"}, [{"row": 1, "candidate": 2}]),
    ("summaries", {"article": "猫睡了。狗醒了。狗叫了。", "sentences": 1}, [{"method": 0}]),
    ("summaries", {"view": "textrank"}, [{"round": 2, "sentence": 4}]),
    ("summaries", {"view": "rouge", "stem": True}, [{"row": 2, "measure": 1}]),
    ("sentiment", {"read_as": "lines", "text": "A fine film.\nA dull book."}, [{"line": 1}]),
]
OTHERS = [
    ("vectors", {"own": True, "question": "neighbors", "word": "cat", "epoch": 2}, []),
    ("vectors", {"question": "learn", "epoch": 0}, []),
    ("grammar", {"view": "phrases", "text": "I saw a cat.", "rules": "THING: <DT> <NN>"}, []),
]
CASES = EXAMPLES + CLICKED + OTHERS

WORD = re.compile(r"\d[\d,]*\.\d+%?|\d+%?|[a-z]+|[^\s'\"()\[\]{},:/]")
SHOWN_ATTRIBUTE = re.compile(r'(?:title|data-(?:entity|tokenizer|stage|way))="([^"]*)"')
LEAF = re.compile(r"(\S+)/([A-Z]+)\b")  # of a tree, where the page has the tag over the word
SPECIAL = {"<|endoftext|>": "end", "[SEP]": "end", "<unk>": "unknown", "[UNK]": "unknown"}


def words(text):
    """The figures and words of a text, whichever way the page or Python writes them."""
    text = re.sub("[␣↵⇥]", " ", text).lower().replace("−", "-").replace("∞", "inf")
    text = re.sub("×10⁻([⁰¹²³⁴-⁹]+)", lambda x: f"e-{int(normalize('NFKC', x[1])):02}", text)
    text = text.replace("<0.1%", "0.0%").replace(">99.9%", "100.0%")
    return WORD.findall(re.sub(r"-(0(?:\.0+)?)(?![\d.])", r"\1", text))


def on_page(screen):
    markup = " ".join(x for x in screen.results.values() if isinstance(x, str))

    def replace(tag):
        inline = re.match(r'</?b\b|</?mark|<span role="button"', tag[0])
        shown = " ".join(SHOWN_ATTRIBUTE.findall(tag[0]))
        return f" {shown} " if shown or not inline else ""

    markup = re.sub("</span>(?=<span role)", "", markup)  # a word may be several tokens
    return words(html.unescape(re.sub("<[^>]*>", replace, markup)))


def printed_by(code):
    """Each call of `print`, as the texts in it."""

    def texts(value):
        if isinstance(value, dict | list | tuple):
            items = value.items() if isinstance(value, dict) else value
            return [text for item in items for text in texts(item)]
        return [str(value)]

    def token(text):
        """In place of `repr`, with which the code shows a token's spaces."""
        named = text in SPECIAL and "nlpdemo.topics.generation" in code
        return SPECIAL[text] if named else visible(text)

    calls = []
    exec(code, {"print": lambda *values: calls.append(texts(values)), "repr": token})
    return [LEAF.sub(r"\2 \1", " ".join(call)) for call in calls]


def missing(code, screen):
    """The printed lines whose words and figures are not all on the page, in that order."""
    page, lines = on_page(screen), printed_by(code)
    assert any(lines)

    def found(line):
        rest = iter(page)
        return all(word in rest for word in words(line))

    return [line for line in lines if not found(line)]


def results(screen):
    timeless = re.compile(r"[\d.,]+ (ms|s|seconds)\b")
    return {k: timeless.sub("", v) if isinstance(v, str) else v for k, v in screen.results.items()}


@pytest.fixture(autouse=True)
def drawn_seeds(monkeypatch):
    """Each differs from the last, as on the page, but they are the same in every run."""
    monkeypatch.setattr(decoding, "new_seed", itertools.count(1).__next__)


def played(screen, tab, fields, clicks):
    played = screen(tab, **fields | QUICK.get(tab, {})).run()
    for click in clicks:
        before = results(played)
        assert results(played.click(**click)) != before
    assert not played.outputs["notice"]
    return played


@pytest.mark.parametrize(("tab", "fields", "clicks"), CASES, ids=[case[0] for case in CASES])
def test_the_code_prints_and_the_link_draws_what_the_page_shows(screen, tab, fields, clicks):
    """Even though each box has been edited since."""
    shown = played(screen, tab, fields, clicks)
    boxes = [name for name, value in shown.fields.items() if isinstance(value, str)]
    shown.fields |= {name: "edited" for name in boxes if shown.panel.is_typed(name)}
    assert results(shown.follow_link()) == results(shown)
    assert missing(shown.tool("code"), shown) == []


@pytest.mark.parametrize(
    ("case", "right", "wrong"),
    [
        (CLICKED[3], "3, 2  #", "3, 1  #"),
        (CLICKED[4], "14, 2", "14, 1"),
        (CLICKED[7], "2, 4, 4, 3", "2, 4, 4, 2"),
        (CLICKED[11], "seed, begun", "seed"),
        (OTHERS[0], "epoch=2", "epoch=3"),
    ],
)
def test_code_that_is_slightly_wrong_is_found_out(screen, case, right, wrong):
    tab, fields, clicks = case
    shown = played(screen, tab, fields | ({"seed": "1"} if tab == "generation" else {}), clicks)
    assert missing(shown.tool("code").replace(right, wrong), shown)


@pytest.mark.parametrize(("view", "whole"), [("write", 0), ("chat", 0), ("compare", 1)])
def test_a_stopped_text_is_shared_as_far_as_it_went(screen, monkeypatch, view, whole):
    shown = screen("generation", view=view, prompt="这家酒店的房间", length=12, seed="3")
    stream, streams = decoding.stream, []

    def stopping(*request):
        streams.append(request)
        yield from islice(stream(*request), 4 if streams[whole:] else None)
        if streams[whole:]:
            shown.wiring.stop(shown.visit)
            progress.report(progress.Progress("writing"))

    with monkeypatch.context() as patch:
        patch.setattr(decoding, "stream", stopping)
        patch.setattr(jobs, "FRAME_SECONDS", 0)  # so that each token is drawn
        shown.run()
    assert share.read(shown.tool("share").split("?s=")[1]).place == {"stopped": [whole, 4]}
    assert results(shown.follow_link()) == results(shown)
    assert missing(shown.tool("code"), shown) == []


def test_with_no_result_on_the_page_a_link_holds_the_fields_as_they_stand(screen):
    shown = screen("entities").run().run(text=" ")
    shown.fields["text"] = "Mended, in Oslo."
    assert shown.follow_link().fields["text"] == "Mended, in Oslo."


def test_a_link_leaves_out_a_text_that_is_not_on_the_screen(screen):
    shown = screen("vectors", corpus="my own diary " * 2000).run()
    assert "diary" not in str(shown.follow_link().fields)


@pytest.mark.parametrize("begun", [[10**9], [-1], ["a"], "a", [1.0]])
def test_a_link_with_tokens_that_the_model_lacks_says_so(screen, begun):
    assert "does not have" in screen("generation", **OWN_NGRAM).click(begun=begun).outputs["notice"]


@pytest.mark.parametrize("tab", TABS)
@given(text=awkward_text)
def test_whatever_is_typed_stays_inside_its_quotes(wirings, tab, text):
    text = f"x{text}'''\"\"\"\\\n{{{{7*7}}}});intruder(\\"
    panel = wirings[tab].panel
    boxes = {
        name: text for name, field in panel.fields.items() if type(field).__name__ == "Textbox"
    }
    tree = ast.parse(snippet(tab, panel.opening("en") | boxes))
    assert "intruder" not in [node.id for node in ast.walk(tree) if isinstance(node, ast.Name)]
    assert any("{{7*7}}" in str(x.value) for x in ast.walk(tree) if isinstance(x, ast.Constant))
