"""The Sentiment tab: one text or one a line, and the explanation of either."""

import html
import json
import re

import pytest
from playwright.sync_api import expect

from nlpdemo import api
from nlpdemo.errors import InputError
from nlpdemo.ui.classroom import lessons
from nlpdemo.ui.core.page import TabState
from nlpdemo.ui.shell import TABS
from tests.ui.test_snippets import missing, played, results

REVIEW = (
    "The first chapter is delightful, and the drawings are lovely. I laughed out loud twice on the "
    "train, and I read the best pages to my sister that evening.\n\n"
    "After that it falls apart. The plot is a stupid, tedious mess of dull people.\n\n"
    "The ending is insulting. I hated it, and I want my money back."
)
# Made by 0.1.0, which had no `read_as`, for the lines "i love it" and "an awful film".
OLD_LINK = "1.ePklFVSdI6s1BB2NAm0SAi3zBS3TA-9hwBpPAFlfITU"


def picks(markup):
    return [json.loads(html.unescape(x)) for x in re.findall("data-pick='(.*?)'", markup)]


def opened(markup):
    """The text of each part that is open."""
    return re.findall(r'class="part opened.*?<bdi>(.*?)</bdi>', markup, re.DOTALL)


def test_a_review_in_paragraphs_gets_one_verdict_from_each_model(draw):
    cards = draw("sentiment", text=REVIEW)["verdicts"]
    assert cards.count('class="verdict"') == cards.count('class="outline"') == 2
    assert "several-lines" in cards and "several-lines" not in draw("sentiment")["verdicts"]
    assert "<table" in draw("sentiment", text=REVIEW, read_as="lines")["verdicts"]


def test_only_lines_that_are_judged_one_by_one_are_limited_in_number(draw):
    assert 'class="verdict"' in draw("sentiment", text="good\n" * 201)["verdicts"]
    with pytest.raises(InputError, match="201 lines"):
        draw("sentiment", text="good\n" * 201, read_as="lines")


def test_a_click_opens_that_sentence_for_both_models(draw):
    last = picks(draw("sentiment", text=REVIEW)["verdicts"])[-2]
    cards = draw("sentiment", text=REVIEW, picked=last)["verdicts"]
    assert opened(cards) == ["The ending is insulting."] * 2
    assert cards.count("<bdi>insulting</bdi>") >= 2


@pytest.mark.parametrize("picked", [{"start": 5, "end": 10**6}, {"start": "a"}, {"line": 7}])
def test_a_click_from_an_earlier_text_opens_nothing_in_particular(draw, picked):
    plain, clicked = (draw("sentiment", text=REVIEW, picked=x)["verdicts"] for x in ({}, picked))
    assert opened(clicked) == opened(plain) != []


def test_a_line_is_shown_whole_and_explained_on_a_click_without_judging_the_rest_again(
    draw, monkeypatch
):
    long = " ".join(REVIEW.split()) + " <b>Never again</b>"
    fields = {"text": f"i love it\n{long}\nОтличный фильм", "read_as": "lines"}
    state = TabState()
    closed = draw("sentiment", state=state, **fields)["verdicts"]
    assert "Never again" not in closed and "influence" not in closed
    monkeypatch.delattr(api, "sentiment")
    view = draw("sentiment", state=state, picked=picks(closed)[1], **fields)
    assert html.escape(long) in view["verdicts"] and len(opened(view["verdicts"])) == 2
    sentence = next(x for x in picks(view["verdicts"]) if "start" in x)
    table = draw("sentiment", state=state, picked=sentence, **fields)["verdicts"]
    assert [x[:17] for x in opened(table)] == ["The first chapter"] * 2
    assert (
        "influence" not in draw("sentiment", state=state, picked={"line": 2}, **fields)["verdicts"]
    )


@pytest.mark.parametrize(
    ("fields", "clicks"),
    [
        ({"text": REVIEW}, [{"start": 0, "end": 3}]),
        ({"text": " ".join(f"Day {i} was good." for i in range(20))}, [{"start": 40, "end": 41}]),
        ({"text": "so so good " * 30}, []),
        ({"text": "i love it\nОтличный фильм\n很差", "read_as": "lines"}, [{"line": 2}]),
        ({"text": "i love it\nОтличный фильм", "read_as": "lines"}, [{"line": 1}]),
        (
            {"text": "ok\n" + REVIEW.replace("\n", " "), "read_as": "lines"},
            [{"line": 1}, {"line": 1, "start": 0, "end": 3}],
        ),
    ],
    ids=["sentence", "groups", "repeats", "line", "refused line", "sentence of a line"],
)
def test_the_link_and_the_code_keep_what_was_clicked(screen, fields, clicks):
    shown = played(screen, "sentiment", fields, clicks)
    assert results(shown.follow_link()) == results(shown)
    assert missing(shown.tool("code"), shown) == []


def test_a_lesson_from_before_the_choice_still_reads_line_by_line(wirings, tmp_path):
    steps = ['fields.text = "good\\nbad"', 'fields.text = "good\\n"', 'fields.language = "english"']
    steps += ['fields.text = "good\\nbad"\nfields.read_as = "one"']
    head = 'tab = "sentiment"\ntitle = "Mine"\n'
    body = "".join(f'[[steps]]\npredict = "?"\nexplain = "!"\n{step}\n' for step in steps)
    (tmp_path / "mine.toml").write_text(head + body, "utf-8")
    lesson = lessons.read_lesson(tmp_path / "mine.toml", TABS)
    accepted = [wirings["sentiment"].accept(step.fields)["read_as"] for step in lesson.steps]
    assert accepted == ["lines", "one", "one", "one"]


def test_a_link_from_before_the_choice_still_reads_line_by_line(visit, url):
    visitor = visit("sentiment", at=f"{url}?s={OLD_LINK}")
    expect(visitor["verdicts"].locator(".line bdi")).to_have_text(["i love it", "an awful film"])
    expect(visitor["read_as"].locator("input[value=lines]")).to_be_checked()


def test_paragraphs_lines_and_files_in_the_browser(visit):
    visitor = visit("sentiment")
    result = visitor["verdicts"]
    expect(visitor["read_as"]).to_be_hidden()
    visitor.run(text=REVIEW)
    expect(result.locator(".outline")).to_have_count(2)
    result.get_by_role("button", name="After that it falls apart.").first.click()
    expect(result.locator(".opened bdi")).to_have_text(["After that it falls apart."] * 2)

    visitor.click("Judge each line")
    expect(result.locator(".line")).to_have_count(3)
    result.locator(".line").last.click()
    expect(result.locator(".reasons .influence").last).to_contain_text("insulting")
    result.locator(".line").last.click()
    expect(result.locator(".reasons")).to_have_count(0)

    visitor.click("English")
    expect(visitor["read_as"]).to_be_hidden()
    visitor.upload("a.csv", "text\nlovely food\nawful service\n")
    expect(visitor["read_as"].locator("input[value=lines]")).to_be_checked()
    result.get_by_role("button", name="awful service").click()
    expect(result.locator(".reasons .influence")).to_have_count(2)
    expect(visitor["file"]).to_contain_text("a.csv")
