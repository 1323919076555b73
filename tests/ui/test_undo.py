"""Examples, lessons and uploads replace only what they must, and that can be brought back."""

import re

import pytest
from playwright.sync_api import expect

from nlpdemo.ui.classroom import lessons
from nlpdemo.ui.core.examples import examples
from nlpdemo.ui.shell import TABS

LESSONS = lessons.read_all(TABS)
RULES = [["mine", "hello", "My own reply"]]


def ways_back(screen):
    return [int(number) for number in re.findall(r'"back": (\d+)', screen.outputs["undo"])]


def steps(tab):
    """Each with the click that tries it."""
    for lesson, own in enumerate(x for x in LESSONS if x.tab == tab):
        for number, step in enumerate(own.steps):
            yield step, {"lesson": lesson, "step": number, "try": True}


def clicks(tab):
    yield from ({"example": number} for number in range(len(examples(tab))))
    yield from (click for _, click in steps(tab))


def own_texts(panel):
    typed = [name for name in panel.fields if panel.is_typed(name)]
    is_table = {name for name in typed if isinstance(panel.plain[name], list)}
    return {name: RULES if name in is_table else f"my {name}" for name in typed}


@pytest.mark.parametrize("tab", TABS)
def test_whatever_a_click_replaces_comes_back_with_one_click(screen, wirings, tab):
    own = own_texts(wirings[tab].panel)
    for click in clicks(tab):
        shown = screen(tab, **own).fill(**click)
        (number,) = ways_back(shown)
        shown.fill(back=number)
        assert {name: shown.fields[name] for name in own} == own and not ways_back(shown), click


@pytest.mark.parametrize("tab", TABS)
def test_nothing_is_lost_to_every_example_and_step_in_a_row(screen, wirings, tab):
    own = own_texts(wirings[tab].panel)
    shown = screen(tab, **own)
    for click in clicks(tab):
        shown.fill(**click)
    for number in ways_back(shown):
        shown.fill(back=number)
    assert {name: shown.fields[name] for name in own} == own


@pytest.mark.parametrize("tab", TABS)
def test_the_apps_own_values_need_no_undo(screen, tab):
    shown = screen(tab)
    assert [click for click in clicks(tab) if ways_back(shown.fill(**click))] == []


@pytest.mark.parametrize(
    ("tab", "click", "untouched"),
    [
        ("vectors", {"example": 0}, ["corpus", "word", "first", "words"]),
        ("vectors", {"step": 0, "try": True}, ["corpus", "a", "b", "c"]),
        ("generation", {"step": 0, "try": True}, ["corpus", "rules"]),
        ("attention", {"example": 1}, ["masked", "word", "sentences"]),
        ("attention", {"step": 2, "try": True}, ["text", "sentences"]),
        ("grammar", {"example": 2}, ["rules"]),
        ("tokens", {"example": 1}, ["dictionary"]),
    ],
)
def test_a_field_that_the_view_does_not_use_is_left_alone(screen, wirings, tab, click, untouched):
    own = own_texts(wirings[tab].panel)
    fields = screen(tab, **own).fill(**click).fields
    assert [fields[name] for name in untouched] == [own[name] for name in untouched]


@pytest.mark.parametrize("tab", TABS)
def test_a_step_shows_what_it_claims_whatever_the_visitor_had_set(screen, wirings, tab):
    panel = wirings[tab].panel
    far = {name: x.maximum for name, x in panel.fields.items() if type(x).__name__ == "Slider"}
    far |= {name: not x for name, x in panel.plain.items() if isinstance(x, bool)}
    far |= {k: x.choices[-1][1] for k, x in panel.fields.items() if type(x).__name__ == "Radio"}
    for step, click in steps(tab):
        shown = screen(tab, **far | own_texts(panel)).fill(**click)
        assert step.shows and shown.run().lacks(step.shows) == []


def test_each_of_two_texts_comes_back_and_neither_is_lost_to_the_other(screen):
    shown = screen("entities", view="crf", text="first").fill(example=1).fill(example=2)
    shown.fields["text"] = "second"
    second, first = ways_back(shown.fill(example=3))
    assert shown.fill(back=first).fields == {"view": "crf", "text": "first", "language": "auto"}
    assert shown.fill(back=second).fields["text"] == "second"
    assert shown.fill(back=ways_back(shown)[0]).fields["text"] == "first"


def test_a_text_that_comes_back_leaves_a_later_edit_of_another_field(screen):
    shown = screen("grammar", text="mine", rules="A: <DET>").fill(example=2)
    shown.fields["rules"] = "B: <DET>"
    shown.fill(back=ways_back(shown)[0])
    assert (shown.fields["text"], shown.fields["rules"]) == ("mine", "B: <DET>")


def test_in_the_browser_after_an_example_a_lesson_and_an_upload(visit):
    visitor = visit("vectors")
    visitor.click("Train your own")
    visitor.settle().run(corpus="I love NLP")
    visitor.settle().click("king − man + woman")
    expect(visitor["ranking"]).to_contain_text("≈ queen")
    visitor.click("Use my own vectors")
    visitor.settle().run(b="i", a="love", c="nlp")
    expect(visitor["ranking"]).to_contain_text("no words besides the inputs")
    expect(visitor["epoch"]).to_be_visible()

    visitor.open("grammar").click("Phrases by rule")
    visitor.settle().unfold()
    visitor.run(rules="THING: <ADJ> <NOUN>")
    visitor.settle().click("Lesson")
    for _ in range(2):
        visitor.settle().click("Another lesson")
    visitor.settle().click("Try it")
    expect(visitor["result"]).to_contain_text("telescope")
    visitor.switch_to("中文")
    visitor["undo"].get_by_text("短语规则").click()
    expect(visitor["result"].locator(".phrase")).to_have_text(["S", "THING", "THING"])
    expect(visitor["undo"]).to_be_hidden()

    visitor.open("tfidf").box("documents").fill("<b>my</b> notes\nnever sent")
    visitor.upload("a.txt", "red apples\ngreen pears")
    expect(visitor["map"]).to_contain_text("pears")
    visitor["undo"].get_by_text("<b>my</b> notes").click()
    expect(visitor.box("documents")).to_have_value("<b>my</b> notes\nnever sent")
    expect(visitor["map"]).to_contain_text("never")
