"""The Questions tab, drawn without a browser."""

import cmath
import html
import re
import textwrap
from itertools import combinations

import pytest

from nlpdemo import api
from nlpdemo.data.sources import sample_text
from nlpdemo.errors import InputError
from nlpdemo.text.sentences import paragraphs
from nlpdemo.topics.search.ranking import Searching
from nlpdemo.ui.core.examples import examples
from nlpdemo.ui.tabs.questions.passage_map import overlap, passage_map

ENGLISH, CHINESE = (sample_text(f"passages-{x}").split("\n") for x in ("en", "zh"))


def marked(markup):
    return [html.unescape(x) for x in re.findall("<mark>(.*?)</mark>", markup)]


def test_the_examples_of_failure_do_fail(draw):
    negated, sums, unsaid = (x.fields for x in examples("questions") if x.fails)
    for method in ("tfidf", "bm25", "embedding"):
        assert api.search(negated["question"], ENGLISH, method).hits[0].index == 6  # Voyager
    assert marked(draw("questions", **sums)["read"]) in (["2012"], ["1977"])
    with_passages = draw("questions", **unsaid)["written"].split("With the passages")[1]
    assert marked(with_passages)


def test_the_map_keeps_each_distance_and_no_two_numbers_overprint():
    alike = [f"The cat sat on mat {i}." for i in range(8)]
    search = Searching("Where do cats sit?", [*ENGLISH, *alike])
    dots = passage_map(search, [3]).dots
    scales = [cmath.polar(dot.at)[0] / (1 - dot.cosine) for dot in dots]
    assert scales == pytest.approx([scales[0]] * 18) and max(abs(x.at) for x in dots) < 1.001
    numbered = [dot for dot in dots if dot.numbered]
    assert 3 in [dot.passage for dot in numbered]
    labels = [(dot.at, len(str(dot.passage + 1))) for dot in numbered]
    assert len(labels) > 8 and not any(overlap(*a, *b) for a, b in combinations(labels, 2))


@pytest.mark.parametrize("documents", ["One passage.", "😀\n!!!\nWords"])
def test_the_smallest_collections_are_drawn(draw, documents):
    assert "passage-map" in draw("questions", documents=documents, question="😀")["found"]


def test_without_its_model_the_methods_that_match_words_still_answer(draw, monkeypatch, tiny_bert):
    monkeypatch.setenv("NLPDEMO_MODEL_SENTENCE_VECTORS", str(tiny_bert))
    found = draw("questions", question="kakapo")["found"]
    assert "is not a sentence-transformers model" in found and found.count("search-hit") == 2


def test_a_wrapped_text_has_its_paragraphs_again_and_a_list_keeps_its_lines():
    whole = [" ".join(ENGLISH[:3]), " ".join(ENGLISH[3:6])]
    assert paragraphs("\n\n".join(textwrap.fill(x, 70) for x in whole)) == whole
    unfinished = [f"shares of company {i} fell on Monday after a report in" for i in range(6)]
    for lines in (ENGLISH, CHINESE, unfinished):
        assert paragraphs("\n".join(lines)) == lines


def test_the_passage_that_has_the_answer_is_the_one_shown(screen):
    shown = screen("questions", view="read", question="When did Zhurong land?", passages=5).run()
    assert marked(shown.results["read"]) == ["May 2021"]
    assert "No answer found" in shown.click(row=4).results["read"]
    assert marked(shown.results["read"]) == []


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"view": "read", "question": "最深的湖在哪里？"}, "not in the language"),
        ({"view": "write", "question": "最深的湖在哪里？"}, "English only"),
        ({"view": "read", "question": "Any pandas?", "retriever": "bm25"}, "nothing to read"),
        ({"view": "read", "documents": "It rose. " * 1200, "retriever": "bm25"}, "Passage 1 has"),
        ({"documents": " "}, "no passage"),
    ],
    ids=range(5),
)
def test_what_a_stage_cannot_do_is_said(draw, fields, cause):
    with pytest.raises(InputError, match=cause):
        draw("questions", **{"question": "What rose?"} | fields)


@pytest.mark.parametrize("view", ["search", "read", "write"])
def test_text_stays_text(draw, view):
    typed = "Who put the <s>cat \"'><x-y> in the box"
    shown = str(draw("questions", view=view, documents=f"{typed}? I did.", question=f"{typed}?"))
    assert "&lt;" in shown and "<s>" not in shown and "<x-y" not in shown
