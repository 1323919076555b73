"""In the browser: lessons, links, the code, downloads, the projector, and any text in any box."""

import csv

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from nlpdemo.ui.shell import TABS

MARKUP = "<s> __init__ a*b*c </s> {{7*7}} ${7*7} @children <img src=x onerror=f()> $$x$$ =1+1"
TYPED = f"She wrote this in the margin of a page: {MARKUP} 👍🏽 שלום 繁體 and 中文"


def test_a_lesson_is_taught_from_the_keyboard_in_either_language(visit):
    visitor = visit("tfidf")
    visitor["heading"].get_by_text("Lesson").press("Enter")
    expect(visitor["lesson"]).to_contain_text("What is its IDF")
    expect(visitor["lesson"].locator(".explanation")).to_have_count(0)
    visitor["lesson"].get_by_text("Try it").press("Enter")
    expect(visitor["map"]).to_contain_text("ln(3 / 3) = 0")
    expect(visitor["lesson"]).to_contain_text("tells no document from another")
    visitor.settle().page.keyboard.press("Enter")
    expect(visitor["lesson"]).to_contain_text("Is it still 0?")
    visitor.switch_to("中文")
    expect(visitor["lesson"]).to_contain_text("结果还是 0 吗")


def test_a_link_restores_the_tab_inputs_language_and_story(visit, url):
    first = visit("generation", locale="zh-CN")
    first.unfold()
    first.run(prompt="早餐 & <b>咖啡</b>", length="9")
    expect(first["story"]).to_contain_text("咖啡")
    story = first.settle()["story"].locator(".story").text_content()
    first.click("分享")
    expect(first["dialog"].locator(".qr")).to_be_visible()
    link = first["dialog"].locator(".link-text").text_content()

    second = visit("generation", at=link)
    expect(second["story"].locator(".story")).to_have_text(story)
    expect(second.box("prompt")).to_have_value("早餐 & <b>咖啡</b>")
    expect(second["run"]).to_have_text(first["run"].text_content())

    cut = visit(at=link[:-9])
    expect(cut.page.locator("#link-notice")).to_contain_text("incomplete or damaged")
    expect(cut["chips"]).to_contain_text("Byte-level BPE")


def test_the_code_and_the_downloads(visit):
    visitor = visit("sentiment")
    visitor.run(text='=HYPERLINK("x") is a good film\n这部电影很好')
    expect(visitor["verdicts"]).to_contain_text("HYPERLINK")
    visitor.settle().click("Judge each line")
    expect(visitor["verdicts"].locator("table")).to_be_visible()
    visitor.settle().click("Show the code")
    expect(visitor["dialog"].locator("pre")).to_contain_text("""['=HYPERLINK("x") is a good""")
    visitor.page.keyboard.press("Escape")
    expect(visitor["dialog"].locator("pre")).to_be_hidden()

    def download(label):
        visitor.click("Download")
        with visitor.page.expect_download() as saved:
            visitor.click(label)
        visitor.page.keyboard.press("Escape")
        return saved.value.path()

    rows = list(csv.reader(download("Table (CSV)").read_text("utf-8-sig").splitlines()))
    assert [row[0] for row in rows[1:]] == ["""'=HYPERLINK("x") is a good film""", "这部电影很好"]
    for tab in ("grammar", "vectors"):  # a card, and a Plotly figure
        visitor.open(tab)
        picture = Image.open(download("Picture (PNG)"))
        assert picture.width > 500 and len(picture.getcolors(1_000_000)) > 50


def test_projector_mode_is_large_and_folds_the_controls_away(visit):
    visitor = visit()
    visitor.page.get_by_text("Projector").click()
    smallest = """cards => Math.min(...cards.flatMap(card => [...card.querySelectorAll("*")])
        .filter(x => x.checkVisibility() && !x.children.length && x.textContent)
        .filter(x => !x.closest(".overview"))
        .map(x => parseFloat(getComputedStyle(x).fontSize) * x.currentCSSZoom))"""
    for tab in TABS:
        visitor.open(tab)
        expect(visitor["example-row"]).to_be_hidden()
        assert visitor.page.locator(".card:visible").evaluate_all(smallest) >= 18, tab
        assert visitor.page.evaluate("document.documentElement.scrollWidth") <= 1280, tab
    visitor.page.get_by_text("Controls").click()
    expect(visitor["example-row"]).to_be_visible()


MAIN_RESULT = {
    "tokens": "chips",
    "tfidf": "map",
    "vectors": "map",
    "senses": "result",
    "sentiment": "verdicts",
    "entities": "result",
    "generation": "bars",
    "grammar": "arcs",
    "networks": "descent",
    "attention": "result",
    "translation": "compared",
    "train": "result",
    "questions": "found",
    "summaries": "compared",
}
LONG_RESULTS = ("grammar", "networks", "questions")  # their working follows the first card


@pytest.mark.parametrize(("locale", "scheme"), [("en-US", "light"), ("zh-CN", "dark")])
def test_each_tab_opens_with_a_result_that_fits_and_that_axe_finds_no_fault_in(
    visit, locale, scheme
):
    visitor, found = visit(locale=locale, scheme=scheme), []
    second_views = {"tokens": [4, 5], "vectors": [5], "entities": [4, 5, 6]}

    def examine():
        ours = ".brand, .heading-row, .examples, .output"
        options = {"resultTypes": ["violations"]}
        for fault in Axe().run(visitor.settle().page, ours, options).response["violations"]:
            if fault["impact"] in ("serious", "critical"):
                found.extend(
                    (visitor.tab, fault["id"], node["html"][:90]) for node in fault["nodes"]
                )

    for tab in TABS:
        result = visitor.open(tab)[MAIN_RESULT[tab]]
        result = (result.locator(".card").first if tab in LONG_RESULTS else result).bounding_box()
        assert result["height"] > 100 and result["y"] + result["height"] <= 720, tab
        expect(visitor["notice"]).to_be_hidden()
        visitor["heading"].locator("button").first.click()
        examine()
        for example in second_views.get(tab, []) if scheme == "light" else []:
            visitor["example-row"].locator("button").nth(example).click()
            examine()
    assert found == []


# A tab, the view to choose, the box to type in, and where the text must then show.
BOXES = [
    ("tokens", None, "text", "chips"),
    ("tokens", "BPE, step by step", "text", "chips"),
    ("tfidf", None, "documents", "summary"),
    ("tfidf", None, "query", "hits"),
    ("vectors", "Train your own", "corpus", "about"),
    ("sentiment", None, "text", "verdicts"),
    ("entities", None, "text", "result"),
    ("entities", "Four taggers", "text", "result"),
    ("entities", "CRF features", "text", "result"),
    ("generation", None, "prompt", "story"),
    ("generation", "Surprise", "prompt", "wide"),
    ("grammar", None, "text", "arcs"),
    ("grammar", "Phrases by rule", "text", "result"),
    ("attention", "Fill the mask", "masked", "result"),
    ("questions", None, "documents", "found"),
]
WHOLE = {"summary": MARKUP[:60], "story": TYPED}  # the others cut it into tokens


def test_awkward_text_shows_as_typed_and_never_becomes_markup(visit):
    visitor = visit()
    for tab, view, box, output in BOXES:
        visitor.open(tab)
        if view:
            visitor.click(view)
        visitor.settle().run(**{box: f"{TYPED} [MASK]" if box == "masked" else TYPED})
        expect(visitor[output]).to_contain_text(WHOLE.get(output, "ש"))
        expect(visitor.settle()["notice"]).to_be_hidden()
    visitor.open("entities").click("BERT")
    expect(visitor["result"].locator(".marked")).to_have_text([TYPED])
    visitor.open("train").box("attempt").fill(TYPED)
    visitor["classify"].click()
    expect(visitor["working"]).to_contain_text("<s> __init__ a*b*c </s> {{7*7}}")
    quoted = {"tokens": "dictionary", "vectors": "b", "grammar": "rules"}
    for tab, box in quoted.items():
        visitor.open(tab)["example-row"].locator("button:visible").first.click()
        if not visitor.settle().box(box).is_visible():
            visitor.unfold()
        visitor.run(**{box: "a:<s>{{7}}"})
        quoting = visitor["ranking" if tab == "vectors" else "notice"]  # it is built from pieces
        expect(quoting).to_contain_text("{{7}}" if tab == "grammar" else "a:<s>{{7}}")
    assert visitor.page.locator(".output :is(img[src=x], s)").count() == 0


def test_a_link_opens_the_chosen_head_and_a_steered_text_despite_later_edits(visit):
    first = visit("attention")

    def follow_link():
        first.settle().click("Share")
        expect(first["dialog"].locator(".qr")).to_be_visible()
        link = first["dialog"].locator(".link-text").text_content()
        first.page.keyboard.press("Escape")
        return visit(first.tab, at=link)

    first["result"].locator("""[data-pick='{"layer": 2, "head": 4}']""").click()
    first.settle()["result"].locator("""[data-pick='{"query": 4, "key": 1}']""").click()
    first.box("text").fill("edited, and never run")
    second = follow_link()
    expect(second["result"].locator("h2").nth(1)).to_have_text("Layer 3, head 5")
    expect(second["working"]).to_have_text(first["working"].text_content())
    second.page.close()

    first.open("generation")["story"].locator("[role=button]:visible").nth(2).click()
    first.settle()["bars"].locator("button[aria-pressed=false]").first.click()
    first.settle()["story"].locator("[role=button]:visible").nth(1).click()
    second = follow_link()
    for part in ("story", "bars"):
        expect(second[part]).to_have_text(first[part].text_content())
