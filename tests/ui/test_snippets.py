"""The code that the page shows is run, and must print what the page drew."""

import ast
import contextlib
import html
import io
import re

import pytest
from hypothesis import given

from nlpdemo.ui.examples import examples
from nlpdemo.ui.shell import TABS
from nlpdemo.ui.snippets import snippet
from tests.strategies import awkward_text

QUICK = {"generation": {"length": 6, "seed": "5", "depth": 3}, "train": {"epochs": 1}}
FIGURE = re.compile(r"\d+\.\d+%?")
CASES = [(tab, example.fields) for tab in TABS for example in examples(tab)] + [
    ("vectors", {"own": True, "question": "neighbors", "word": "cat"}),
    ("generation", {"model": "ngram", "source": "own", "corpus": "a b c\na b d", "prompt": "a"}),
]


@pytest.mark.parametrize(("tab", "fields"), CASES, ids=[tab for tab, _ in CASES])
def test_a_snippet_prints_what_the_page_shows(wirings, draw, tab, fields):
    values = wirings[tab].panel.opening("en") | fields | QUICK.get(tab, {})
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(snippet(tab, wirings[tab].form(**values)), {})
    drawn = " ".join(x for x in draw(tab, **values).values() if isinstance(x, str))
    page, printed = html.unescape(re.sub("<[^>]*>", "", drawn)), output.getvalue()
    if (tab, values.get("view")) in [("tokens", "compare"), ("tokens", "merges")]:
        counts = re.findall(r"^(?:char|word|wordpiece|bpe|\[.*\]) (\d+)", printed, re.MULTILINE)
        assert counts and all(f"{count} tokens" in page for count in counts)
    elif tab in ("grammar", "entities"):
        tags = re.findall(r"', '([A-Z-]+)'", printed)
        assert tags and (values.get("view") == "all" or all(tag in page for tag in tags))
        if values.get("view") in ("bert", "all"):
            assert all(x in page for x in re.findall(r"^(.+) [A-Z]+ \d+ \d+", printed, re.M))
    elif values.get("view") == "chat":
        assert ast.literal_eval(printed.split("\n")[0])[0] in page
    else:
        assert set(FIGURE.findall(printed)) & set(FIGURE.findall(page))
    if tab == "generation" and values["view"] in ("write", "chat"):
        assert printed.rstrip("\n").rsplit("%\n", 1)[-1] in page


@pytest.mark.parametrize("tab", TABS)
@given(text=awkward_text)
def test_whatever_is_typed_stays_inside_its_quotes(wirings, tab, text):
    text = f"x{text}'''\"\"\"\\\n{{{{7*7}}}});intruder(\\"
    panel = wirings[tab].panel
    boxes = {
        name: text for name, field in panel.fields.items() if type(field).__name__ == "Textbox"
    }
    tree = ast.parse(snippet(tab, wirings[tab].form(**panel.opening("en") | boxes)))
    assert "intruder" not in [node.id for node in ast.walk(tree) if isinstance(node, ast.Name)]
    assert any("{{7*7}}" in str(x.value) for x in ast.walk(tree) if isinstance(x, ast.Constant))
