"""A view is one module with inputs of its own, and a tab is one folder."""

import re
import sys
from collections import Counter
from pathlib import Path

import gradio as gr
import pytest
from playwright.sync_api import expect

from nlpdemo.ui.classroom import lessons
from nlpdemo.ui.core import assets
from nlpdemo.ui.core.examples import examples
from nlpdemo.ui.core.page import Page, TabState
from nlpdemo.ui.core.strings import catalogue
from nlpdemo.ui.core.view import Context
from nlpdemo.ui.shell import CHAPTERS, TABS, build_tab
from nlpdemo.ui.tabs import tokens

GUIDE = (Path(__file__).parents[2] / "docs" / "architecture.md").read_text("utf-8")


def test_each_folder_is_a_tab_and_no_two_templates_share_a_name():
    assert {path.parent.name for path in assets.UI.glob("tabs/*/__init__.py")} == set(TABS)
    assert max(Counter(path.name for path in assets.find("templates/*.html")).values()) == 1


@pytest.mark.parametrize("tab", TABS)
def test_each_field_is_an_input_of_some_view(wirings, tab):
    panel = wirings[tab].panel
    read = {name for view in panel.views.values() for name in view.inputs}
    assert read == panel.fields.keys() - {panel.switch}


def test_the_guides_view_is_the_real_one():
    (shown,) = re.findall(r"```python\n(@dataclass.*?)```", GUIDE, re.DOTALL)
    assert shown in (assets.UI / "tabs" / "attention" / "fill_mask.py").read_text("utf-8")


def test_a_new_module_is_a_new_view(tmp_path, monkeypatch):
    (tmp_path / "backwards.py").write_text(
        "from dataclasses import make_dataclass\n"
        "from nlpdemo.ui.core.view import View\n"
        "def show(form, context): yield {'chips': form.text[::-1]}\n"
        "VIEW = View('backwards', 9, make_dataclass('Form', ['text']), show)\n"
    )
    words = {"en": "Backwards", "zh": "倒序"}
    monkeypatch.setitem(catalogue(), "tokens.view.choices.backwards", words)
    monkeypatch.setattr(tokens, "__path__", [*tokens.__path__, str(tmp_path)])
    with gr.Blocks(analytics_enabled=False):
        wiring = build_tab(Page("tokens"), "tokens", lessons.read_all(TABS)[:1]).wiring
    del sys.modules[f"{tokens.__name__}.backwards"]
    fields = wiring.panel.opening("en") | {"view": "backwards", "text": "abc"}
    assert list(wiring.perform(wiring.show, Context(TabState(), fields=fields))) == [
        {"chips": "cba"}
    ]


def test_a_fault_in_one_views_input_does_not_stop_another(screen):
    shown = screen("generation", prompt="这家酒店", length=2, rules="not a table", width=-1).run()
    assert shown.results["story"] and not shown.outputs["notice"]
    assert shown.run(view="chat").outputs["notice"]


def test_a_view_has_its_text_again_after_another_views_example(screen):
    shown = screen("generation", view="surprise", prompt="我自己的句子")
    labels = [example.label["en"] for example in examples("generation")]
    assert shown.fill(example=labels.index("Beams")).fields["prompt"] != "我自己的句子"
    assert shown.enter("surprise").fields["prompt"] == "我自己的句子"
    assert not shown.outputs["notice"] and "句" in shown.results["wide"]


def test_the_chapters_are_named_in_order_and_a_view_shows_only_its_fields(visit):
    visitor = visit("generation")
    row = visitor.page.locator("[role=tab][data-tab-id]")
    titles = "tabs => tabs.map(x => [x.dataset.tabId, getComputedStyle(x, '::before').content])"
    found = dict(row.evaluate_all(titles))
    assert list(found) == TABS and found["sentiment"].startswith('"Classifying"')
    assert [tab for tab in TABS if found[tab] != "none"] == [x[0] for x in CHAPTERS.values()]
    expect(visitor["width"]).to_be_hidden()
    visitor["view"].locator("[value=beams]").check()
    expect(visitor["width"]).to_be_visible()
    expect(visitor["wide"].locator(".beams")).to_be_visible()
    expect(visitor["story"]).to_be_hidden()
    visitor.switch_to("中文")
    expect(row.first).to_have_text("分词")
    visitor.settle()
    assert dict(row.evaluate_all(titles))["sentiment"].startswith('"分类"')


def test_on_a_phone_the_open_tab_stands_under_its_own_chapter(visit):
    tab = visit("grammar", width=390).page.locator("[role=tab][data-tab-id=grammar]")
    assert tab.evaluate("x => getComputedStyle(x, '::before').content").startswith('"Structure"')
