"""The Grammar tab's trees, and the segmenter's view."""

from itertools import pairwise, product

import conllu
import pytest
from playwright.sync_api import expect

from nlpdemo import api
from nlpdemo.topics.parsing.tokens import Token
from nlpdemo.ui.tabs.grammar.arcs import diagram
from tests.topics.parsing.test_decoders import TREES

LONG = "The old man with a dog saw " + "a cat and " * 6 + "a bird in the garden."


def test_an_arc_inside_another_is_lower_and_none_cross():
    for heads in TREES[5]:
        arcs = diagram([Token("w", 0, 1, "X", "", 0, x, "nsubj:pass", []) for x in heads]).arcs
        for low, high in product(arcs, arcs):
            if low is not high and low.left <= high.right and high.left <= low.right:
                inner, outer = sorted((low, high), key=lambda arc: arc.level)
                assert inner.level < outer.level
                assert outer.left < inner.left and inner.right < outer.right


def test_a_link_that_names_no_view_has_the_rules_on_the_classic_tags(wirings, draw):
    fields = wirings["grammar"].accept({"text": "我的书", "rules": "OWNER: <r> <uj>"})
    assert ">OWNER<" in draw("grammar", **fields)["result"]


@pytest.mark.parametrize(
    ("tab", "view"),
    [
        ("tokens", "segmenter"),
        *product(["grammar"], ["dependencies", "shift_reduce", "pos", "constituents"]),
    ],
)
@pytest.mark.parametrize(
    "text", ["张", "<x-y> 张三 '{{7*7}}' \u202e👍🏽 (好)。\n" + "好" * 90 + "。尾"]
)
def test_every_page_of_an_awkward_text_draws_and_stays_text(screen, tab, view, text):
    shown, pages = screen(tab, view=view, text=text, language="chinese").run(), ""
    for place in range(4):
        pages += str(shown.click(sentence=place).results)
        assert not shown.outputs["notice"]
    assert "<x-y" not in pages and text[-1] in pages


def test_a_click_shows_a_words_heads_and_the_download_has_every_sentence(visit):
    visitor = visit("grammar")
    visitor.run(text=(text := "Birds sing. I saw the man with the telescope."))
    visitor.settle().click("Next ›")
    visitor.settle()["arcs"].get_by_role("button", name="telescope").click()
    expect(visitor["arcs"].locator(".ranking")).to_contain_text("man")
    expect(visitor["arcs"].locator(".ranking")).to_contain_text("saw")
    with visitor.page.expect_download() as download:
        visitor.settle().click("Download CoNLL-U")
    saved = download.value.path().read_text("utf-8")
    assert saved == api.parse(text).conllu and len(conllu.parse(saved)) == 2
    visitor.click("Shift-reduce")
    visitor.settle().click("From the start")
    expect(visitor["steps"].locator(".arc")).to_have_count(0)
    visitor.settle().click("To the end")
    expect(visitor["steps"].locator(".arc")).to_have_count(3)


@pytest.mark.parametrize("width", [390, 1280])
def test_a_tree_too_wide_for_the_screen_is_whole_with_its_words_in_order(visit, width):
    visitor = visit("grammar", width=width)
    visitor.run(text=LONG)
    for view, output, word in [
        ("Dependencies", "arcs", ".arc-word"),
        ("Phrase structure", "brackets", ".leaf"),
        ("Phrases by rule", "result", ".leaf"),
    ]:
        visitor.settle().click(view)
        expect(visitor[output]).to_contain_text("garden")
        boxes = (
            visitor.settle()[output]
            .locator(word)
            .evaluate_all("all => all.map(x => x.getBoundingClientRect().toJSON())")
        )
        assert all(a["bottom"] <= b["top"] + 1 for a, b in pairwise(boxes))
        assert min(x["left"] for x in boxes) > 0 and max(x["right"] for x in boxes) < width
