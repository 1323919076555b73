"""The widgets that every tab is laid out from. Fields and outputs are known by name."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import gradio as gr

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.ui.core.examples import examples
from nlpdemo.ui.core.page import Page
from nlpdemo.ui.core.strings import Strings

Fields = dict[str, Any]  # values by the names of their fields

EXCERPT = 40  # characters

_KINDS: dict[type, tuple[type, ...]] = {
    gr.Textbox: (str,),
    gr.Number: (int, float),
    gr.Checkbox: (bool,),
}


def scripts(*names: str) -> str:
    """For an HTML component to run these files of static/, which theme.py puts in the page."""
    return "".join(f"nlpdemo.{name}(element, trigger);" for name in names)


class Panel:
    def __init__(self, page: Page, tab: str) -> None:
        self.page, self.tab = page, tab
        self.fields: dict[str, Any] = {}
        self.plain: dict[str, Any] = {}  # each field's value with no example
        self.outputs: dict[str, Any] = {}
        self.pickable: list[str] = []  # the outputs whose clicks go to the tab's `show`
        self.triggers: list[Any] = []  # each runs the tab
        self.frame: dict[str, Any] = {}  # what every tab has: its heading, examples, lesson, …

    def heading(self) -> None:
        """The sentence that says what is shown, the tools, and the places where they draw."""
        self.frame["heading"] = self.page.add_html(
            "heading",
            {"tab": self.tab},
            elem_id=f"{self.tab}-heading",
            elem_classes="heading",
            js_on_load=scripts("pick", "downloads"),
        )
        self.frame["lesson"] = self._html("lesson", scripts("pick"))
        self.frame["dialog"] = self._html("dialog", scripts("dialog"), "dialog-holder")

    def field(
        self, kind: Any, name: str, choices: Sequence[str] = (), runs: bool = True, **options: Any
    ) -> Any:
        """An input. Text runs the tab on Enter, never on a keystroke; other kinds on any change."""
        if choices:
            options.setdefault("value", choices[0])
        self.plain[name] = options.get("value", False if kind is gr.Checkbox else None)
        options["value"] = self.opening("en")[name]
        options["elem_id"] = f"{self.tab}-{name}"
        component = self.page.add(kind, self._key(name), choices, **options)
        event = {gr.Textbox: "submit", gr.Number: "submit", gr.Slider: "release"}.get(kind, "input")
        self.triggers += [getattr(component, event)] if runs else []
        self.fields[name] = component
        return component

    def main_text(self, name: str, lines: int = 2, upload: bool = False) -> Any:
        """The tab's text box with its button beside it, and perhaps one for a file."""
        with gr.Row(elem_classes="ask"):
            self.field(
                gr.Textbox,
                name,
                lines=lines,
                max_lines=max(lines, 4),
                container=False,
                autoscroll=False,
            )
            self.button("run")
            return self.upload("upload", "common") if upload else None

    def segments(self, name: str, choices: Sequence[str], classes: str = "") -> None:
        """A row of choices with no label, for a toolbar."""
        self.field(
            gr.Radio, name, choices, container=False, elem_classes=f"segments {classes}".split()
        )

    def stepper(self, name: str, last: int, value: int, first: int = 0) -> None:
        """A slim slider, for moving through the steps of an algorithm."""
        options: dict[str, Any] = {"minimum": first, "maximum": last, "step": 1, "value": value}
        self.field(gr.Slider, name, buttons=[], elem_classes="stepper", **options)

    def language_field(self) -> None:
        self.field(gr.Radio, "language", ["auto", "english", "chinese"])

    def button(self, name: str) -> None:
        """One that runs the tab."""
        self.triggers.append(self.action_button(name, variant="primary").click)

    def action_button(self, name: str, **options: Any) -> Any:
        options |= {"scale": 0, "min_width": 120, "elem_id": f"{self.tab}-{name}"}
        return self.page.add(gr.Button, f"{self.tab}.{name}", **options)

    def upload(self, name: str, strings: str | None = None) -> Any:
        """It takes any type of file, so that the reader can say what is wrong with one."""
        options: dict[str, Any] = {"scale": 0, "min_width": 100, "elem_id": f"{self.tab}-{name}"}
        return self.page.add(gr.UploadButton, f"{strings or self.tab}.{name}", **options)

    def examples(self) -> None:
        """The row of examples, and under it the place for errors and progress."""
        self.frame["example_row"] = self.page.add_html(
            "examples",
            {"examples": examples(self.tab)},
            elem_id=f"{self.tab}-example-row",
            elem_classes="example-row",
            js_on_load=scripts("pick"),
        )
        self.frame["undo"] = self._html("undo", scripts("pick"))
        self.notice = gr.HTML(
            elem_id=f"{self.tab}-notice",
            elem_classes="output",
            js_on_load=scripts("notice"),
        )
        with gr.Row(elem_classes="status"):
            self.status = gr.HTML(elem_id=f"{self.tab}-status")
            self.stop = self.page.add(
                gr.Button,
                "common.stop",
                size="sm",
                scale=0,
                min_width=70,
                elem_id=f"{self.tab}-stop",
            )

    def output(self, name: str, pickable: bool = True) -> None:
        self.pickable += [name] if pickable else []
        self.outputs[name] = self._html(name, scripts("pick"))

    def plot(self, name: str) -> None:
        self.outputs[name] = gr.Plot(show_label=False, elem_id=f"{self.tab}-{name}")

    def text(self, name: str) -> None:
        self.page.add(gr.Markdown, f"{self.tab}.{name}", elem_classes=name)

    def folded(self, name: str) -> Any:
        return self.page.add(
            gr.Accordion,
            f"{self.tab}.{name}",
            open=False,
            elem_id=f"{self.tab}-{name}",
            elem_classes="folded",
        )

    def explanation(self) -> None:
        with self.page.add(gr.Accordion, "common.how", open=False, elem_classes="folded"):
            self.text("how")

    def components(self, values: dict[str, Any]) -> dict[Any, Any]:
        """From values by name to values by component."""
        named = self.frame | self.outputs | self.fields
        return {named[name]: value for name, value in values.items()}

    def opening(self, language: str) -> dict[str, Any]:
        """Every field's value when the page opens."""
        example = next(e for e in examples(self.tab) if language in e.opens)
        return self.plain | example.fields

    @cached_property
    def resets(self) -> dict[str, Any]:
        """An example resets each choice that any example makes, so it always looks the same."""
        named = {name for example in examples(self.tab) for name in example.fields} | {"language"}
        values = {name: value for name, value in self.plain.items() if name in named}
        return {name: value for name, value in values.items() if value not in (None, "")}

    def checked(self, values: dict[str, Any]) -> dict[str, Any]:
        """From a link or a lesson: only what could have been typed or chosen in these fields."""
        for name, value in values.items():
            if name not in self.fields:
                raise InputError("unknown_field", name=name[:40], names=list(self.fields))
            check_value(name, self.fields[name], value)
        return values

    def sent(self, data: dict[Any, Any]) -> Fields:
        """The fields among a listener's inputs."""
        return {name: sent_value(field, data[field]) for name, field in self.fields.items()}

    def is_typed(self, name: str) -> bool:
        return isinstance(self.fields[name], gr.Textbox | gr.Dataframe)

    def describe(self, name: str, value: Any, t: Strings) -> str:
        """A few words by which a visitor knows a value of theirs."""
        key = self._key(name)
        if f"{key}.name" in t:  # for a field whose beginning would tell them nothing
            return t(f"{key}.name")
        label = t(f"{key}.label") if f"{key}.label" in t else name
        if isinstance(self.fields[name], gr.Textbox):
            text = " ".join(value[: 10 * EXCERPT].split())
            return f"“{text[:EXCERPT]}{'…' if text[EXCERPT:] else ''}”"
        if isinstance(value, list | bool):
            return label
        choice = f"{key}.choices.{value}"
        return t("common.setting", label=label, value=t(choice) if choice in t else value)

    def _key(self, name: str) -> str:
        return f"{self.tab}.{name}" if name != "language" else "common.language"

    def _html(self, name: str, code: str, classes: str = "") -> Any:
        return gr.HTML(
            elem_id=f"{self.tab}-{name}",
            elem_classes=["output", *classes.split()],
            js_on_load=code,
            apply_default_css=False,
        )


def sent_value(component: Any, sent: Any) -> Any:
    """The browser sends a table's headings along with its rows."""
    return sent["data"] if isinstance(component, gr.Dataframe) and isinstance(sent, dict) else sent


def check_value(name: str, field: Any, value: Any) -> Any:
    def rows_of(kind: type | tuple[type, ...], rows: Any) -> bool:
        return isinstance(rows, list) and all(isinstance(row, kind) for row in rows)

    if isinstance(field, gr.Slider):
        limits.check_number(name, value, field.minimum, field.maximum)
    elif isinstance(field, gr.Radio | gr.Dropdown | gr.CheckboxGroup):
        several = isinstance(field, gr.CheckboxGroup)
        if several and not isinstance(value, list):
            raise InputError("bad_field", name=name)
        for choice in value if several else [value]:
            limits.check_choice(name, choice, [str(own) for _, own in field.choices])
    elif isinstance(field, gr.Dataframe):
        cells = (str, int, float, type(None))
        if not (rows_of(list, value) and all(len(x) == 3 and rows_of(cells, x) for x in value)):
            raise InputError("bad_field", name=name)
        limits.check_count(len(value), limits.RULES, "too_many_lines")
    else:
        if value is not None and type(value) not in _KINDS[type(field)]:
            raise InputError("bad_field", name=name)
    return value


def text_language(choice: str) -> str | None:
    """What `language_field` holds, as the API wants it."""
    return {"english": "en", "chinese": "zh"}.get(choice)
