import json
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlpdemo.errors import InputError
from nlpdemo.ui.classroom import share
from nlpdemo.ui.classroom.share import Shared
from nlpdemo.ui.core.page import Shown
from tests.strategies import awkward_text

STORED = json.loads((Path(__file__).parent / "links-1.json").read_text("utf-8"))


def parameter(shared):
    return share.link("http://127.0.0.1:7860/", shared).split("?s=")[1]


@given(awkward_text)
def test_any_text_comes_back_as_it_went(text):
    shared = Shared("tokens", "zh", {"text": text, "n": 2, "steps": ["stem"]}, {"term": text})
    assert share.read(parameter(shared)) == shared


@pytest.mark.parametrize("stored", STORED, ids=lambda stored: stored["tab"])
def test_links_of_version_1_open_whole(wirings, stored):
    shared = share.read(stored["link"])
    assert shared == Shared(stored["tab"], stored["language"], stored["fields"])
    assert wirings[shared.tab].panel.checked(shared.fields) == shared.fields


def test_an_opening_example_makes_a_link_short_enough_to_scan_from_afar(tools):
    for tab, own in tools.items():
        assert len(parameter(own.shared(Shown(own.panel.opening("zh"), {}), "zh"))) < 160, tab


def test_too_long_an_input_says_so():
    text = "".join(random.Random(0).choices([chr(0x4E00 + i) for i in range(3000)], k=2000))
    with pytest.raises(InputError, match="too long for a link"):
        parameter(Shared("tokens", "en", {"text": text}))


def test_a_link_that_is_cut_or_altered_never_opens_as_something_else():
    whole = parameter(shared := Shared("tokens", "en", {"text": "南京市长江大桥 is long"}))
    altered = [f"{whole[:i]}A{whole[i + 1 :]}" for i in range(len(whole))]
    for broken in [whole[:i] for i in range(len(whole))] + altered:
        try:
            assert share.read(broken) == shared
        except InputError as error:
            assert error.code == "broken_link"
    with pytest.raises(InputError, match="later version"):
        share.read(f"3{whole[1:]}")


@given(st.text())
def test_no_parameter_crashes_the_reader(text):
    with pytest.raises(InputError):
        share.read(f"1.{text}")


@pytest.mark.parametrize(
    ("tab", "fields"),
    [
        ("generation", {"length": 257}),
        ("generation", {"model": "someone/model"}),
        ("generation", {"rules": [["a", "b"]]}),
        ("generation", {"prompt": ["a"]}),
        ("tokens", {"steps": "stem"}),
        ("tokens", {"hmm": "false"}),
        ("train", {"data": "/etc/passwd"}),
        ("train", {"path": "x"}),
    ],
)
def test_a_link_can_set_only_what_the_controls_can(wirings, tab, fields):
    with pytest.raises(InputError):
        wirings[tab].panel.checked(fields)
