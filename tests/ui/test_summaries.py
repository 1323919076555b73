"""The Summaries tab."""

import gzip
import re

import pytest
from playwright.sync_api import expect

from nlpdemo import api, limits
from nlpdemo.data.articles import read_article
from nlpdemo.data.sources import sample_text
from nlpdemo.errors import InputError, ModelError
from nlpdemo.topics.summaries.summarizing import METHODS
from nlpdemo.ui.classroom import lessons, share
from nlpdemo.ui.core.examples import examples
from nlpdemo.ui.core.page import TabState
from nlpdemo.ui.core.view import Context
from nlpdemo.ui.tabs.summaries import attempts

STEPS = lessons.read_lesson(lessons.BUILT_IN["summaries.toml"], ["summaries"]).steps
CHINESE = sample_text("article-library-zh")


def table(drawn):
    """The figures of the ROUGE view's table, by measure."""
    figures = re.findall(r"'>([\d.]+)</button>", drawn["scored"])
    return [list(map(float, figures[measure::3])) for measure in range(3)]


def test_the_examples_of_failure_do_fail(draw):
    twist, invented, unjoined, letter, opposite, reworded = (
        x.fields for x in examples("summaries") if x.fails
    )
    assert "hoax" not in draw("summaries", **twist)["compared"]
    assert 'summary-new">saturday<' in draw("summaries", **invented)["compared"]
    last = api.summarize(unjoined["article"]).article[-1]
    assert "谣言" in last.text and last.score == pytest.approx(0.15)
    assert "No two sentences share a word" in draw("summaries", **letter)["ranked"]
    assert table(draw("summaries", **opposite))[0][-1] == 1
    assert all(column[-1] == min(column) < 0.1 for column in table(draw("summaries", **reworded)))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_lessons_scores_are_as_it_says(draw, language):
    news, opposite = (table(draw("summaries", **STEPS[i].version(language).fields)) for i in (1, 4))
    assert all(column[0] > column[1] for column in news)
    assert all(column[-1] > 0.6 for column in opposite)


def test_the_extracts_do_not_wait_for_t5_and_outlast_its_failure(wirings, monkeypatch):
    asked = []

    def offline(*request):
        asked.append(request)
        raise ModelError("missing_model_file", name="t5-small", file="config.json")

    monkeypatch.setattr(attempts, "abstract", offline)
    wiring = wirings["summaries"]
    for view, output in (("compare", "compared"), ("rouge", "scored")):
        fields = wiring.panel.opening("en") | {"view": view}
        frames = wiring.perform(wiring.show, Context(TabState(), fields=fields))
        first = next(frames)[output]
        assert "TextRank" in first and "Not written yet" in first and not asked
        assert "config.json" in next(frames)[output] and asked.pop()


def test_chinese_is_told_that_t5_cannot_read_it(draw):
    assert "T5 读不了中文" in draw("summaries", "zh", article=CHINESE)["compared"]


@pytest.mark.parametrize("view", ["compare", "textrank", "rouge"])
def test_text_stays_text(draw, view):
    text = "小猫<s>坐下了。小猫\"'><x-y>睡着了。"
    shown = str(draw("summaries", view=view, article=text, reference=f"{text}好", own=text))
    assert "&lt;" in shown and "<s>" not in shown and "<x-y" not in shown


def test_the_rounds_can_be_stepped_through_and_a_long_article_is_all_in_the_table(screen):
    shown = screen("summaries", view="textrank", article=CHINESE * 3, sentences=2).run()
    assert shown.results["ranked"].count("✓") == 3  # with the legend's
    assert shown.lacks(["Only 16 of the 30", "They have settled", "was a tie"]) == []
    start = shown.click(round=0, sentence=29).results["ranked"]
    assert start.count('figure">1.000') == 30 and "✓" not in start and ">30</button>" in start


def test_a_reference_must_be_there_and_in_the_articles_language(draw):
    for reference, cause in ((" ", "Type a reference"), ("It opens.", "must be in Chinese")):
        with pytest.raises(InputError, match=cause):
            draw("summaries", view="rouge", article=CHINESE, reference=reference)


def test_a_traditional_reference_is_matched_and_shown_in_its_own_characters(draw):
    same = dict.fromkeys(["article", "reference"], "圖書館開門。")
    shown = draw("summaries", picked={"row": METHODS.index("t5")}, view="rouge", **same)
    assert table(shown)[0] == [1, 1] and ">圖</mark>" in shown["scored"]


def test_an_article_is_read_however_it_was_saved_or_else_refused_by_name(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content)
        return read_article(tmp_path / name)

    for encoding in ("utf-8-sig", "gbk", "utf-16"):
        assert read("a.txt", f"标题\r\n\r\n{CHINESE}\r\n".encode(encoding)) == f"标题\n\n{CHINESE}"
    assert read("a.md.gz", gzip.compress(b"One, two.")) == "One, two."
    for name, content, cause in (
        ("a.PDF", b"%PDF-1.4", "not plain text"),
        ("a.txt", b" \n", "no text"),
        ("a.txt", b"a" * (limits.ARTICLE_CHARACTERS + 1), "20,001 characters"),
    ):
        with pytest.raises(InputError, match=f"{name}.*{cause}"):
            read(name, content)


def test_an_upload_is_summarized_and_what_was_typed_can_be_had_back(visit, url):
    shared = share.Shared("summaries", "en", {"article": "这是我自己写的文章。"})
    visitor = visit("summaries", at=share.link(url, shared))
    visitor.upload("news.txt", CHINESE.encode("gbk"))
    expect(visitor["compared"]).to_contain_text("通宵开放自习室")
    expect(visitor.box("article")).to_have_value(CHINESE)
    expect(visitor["undo"]).to_contain_text("这是我自己写的文章")
