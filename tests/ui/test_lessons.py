import html
import re

import pytest

from nlpdemo.errors import InputError
from nlpdemo.hub.space_files import space_files
from nlpdemo.ui import shell
from nlpdemo.ui.classroom import lessons
from nlpdemo.ui.shell import TABS

LESSONS = lessons.read_all(TABS)
STEPS = {f"{x.file[:-5]}-{i}": (x.tab, step) for x in LESSONS for i, step in enumerate(x.steps, 1)}
STEPS |= {f"{k}-zh": (tab, x.in_chinese) for k, (tab, x) in STEPS.items() if x.in_chinese}
OWN = """tab = "tokens"
title = "我的课"
[[steps]]
predict = "猜一猜"
explain = { en = "See", zh = "看" }
fields.text = "你好"
"""


def squeezed(text):
    return "".join(html.unescape(re.sub("<[^>]*>", "", text)).split())


def test_each_tab_has_a_lesson_of_the_right_shape_in_both_languages():
    assert {lesson.tab for lesson in LESSONS} == set(TABS)
    for lesson in LESSONS:
        assert 3 <= len(lesson.steps) <= 5 and len(lesson.exercises) == 2
        texts = [x for step in lesson.steps for x in (step.predict, step.explain)]
        texts += [x for own in lesson.exercises for x in (own.question, own.answer)]
        assert all(text["en"] != text["zh"] for text in [lesson.title, *texts])


@pytest.mark.parametrize("name", STEPS)
def test_a_step_shows_what_it_claims(draw, wirings, name):
    tab, step = STEPS[name]
    fields = wirings[tab].accept(step.fields)
    shown = squeezed("".join(x for x in draw(tab, **fields).values() if isinstance(x, str)))
    assert step.shows and [x for x in step.shows if "".join(x.split()) not in shown] == []


def test_the_greedy_step_goes_round_in_circles(draw):
    story = draw("generation", **STEPS["generation-3"][1].fields)["story"]
    tokens = re.findall(r"}'>([^<]*)</span>", story)
    runs = list(zip(tokens, tokens[1:], tokens[2:], tokens[3:], strict=False))
    assert len(tokens) == 80 and len(set(runs)) < 0.6 * len(runs)


def test_the_exercises_that_ask_the_models_have_true_answers(draw):
    assert draw("sentiment", text="没有人会说这家酒店不好")["verdicts"].count("▼") == 2
    assert "banking" in draw("vectors", question="neighbors", word="bank")["ranking"]
    cuts = squeezed(draw("tokens", view="lattice", text="结婚的和尚未结婚的")["chips"])
    assert "Forwardmaximummatchingln" in cuts and "−56.8结婚的和尚未结婚的" in cuts


@pytest.fixture
def own_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("NLPDEMO_LESSONS", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_an_instructors_lesson_is_added_and_deployed_however_it_is_saved(own_folder, encoding):
    (own_folder / "mine.toml").write_bytes(OWN.replace("\n", "\r\n").encode(encoding))
    *built_in, own = lessons.read_all(TABS)
    assert built_in == LESSONS and own.title == {"en": "我的课", "zh": "我的课"}
    assert space_files()["nlpdemo/ui/lessons/mine.toml"] == own_folder / "mine.toml"


def test_a_file_of_the_same_name_replaces_a_built_in_lesson(own_folder):
    (own_folder / "tokens.toml").write_text(OWN, "utf-8")
    assert [x.title["en"] for x in lessons.read_all(TABS) if x.tab == "tokens"] == ["我的课"]


def test_a_file_that_happens_to_have_a_newer_tabs_name_stays_with_its_own_tab(own_folder):
    (own_folder / "senses.toml").write_text(OWN, "utf-8")
    *built_in, own = lessons.read_all(TABS)
    assert built_in == LESSONS and own.tab == "tokens"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"猜一猜"', "“猜一猜”", "not valid TOML.*line 4"),
        ('"tokens"', '"token"', "one of these as its tab"),
        ("predict", "predicts", "“steps 1” must have just these keys"),
        ("[[steps]]", "[steps]", r"“\[\[steps\]\]” is missing"),
        ('zh = "看"', "zh = 3", "steps 1, explain"),
        ("fields.text", "fields.txt", "no input called “txt”"),
        ('text = "你好"', 'view = "lattices"', "must be one of: compare"),
        ("fields.text", "fields.n = 2\nin_chinese.fields.txt", "no input called “txt”"),
        ('text = "你好"', "text = 5", "cannot take this kind"),
        ('"你好"', '{ sample = "none" }', "steps 1, fields"),
    ],
)
def test_a_faulty_lesson_stops_the_app_and_says_where(own_folder, old, new, cause):
    (own_folder / "mine.toml").write_text(OWN.replace(old, new), "utf-8")
    with pytest.raises(InputError, match=f"mine.toml.*{cause}"):
        shell.build()
