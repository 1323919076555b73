"""The widgets that every tab is laid out from. Fields and outputs are known by name."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import gradio as gr

from nlpdemo import limits
from nlpdemo.corpora.sources import SAMPLES, sample_text
from nlpdemo.ui.page import Page

_PICK, _NOTICE = (
    (Path(__file__).parent / "static" / name).read_text("utf-8")
    for name in ("pick.js", "notice.js")
)


@dataclass(frozen=True)
class Example:
    label: dict[str, str]  # by language
    fields: dict[str, Any]
    opens: Sequence[str] = ()  # the tab opens with it, for these interface languages
    fails: bool = False  # it shows the method going wrong


@cache
def examples(tab: str) -> list[Example]:
    """A field's value may be `{ sample = "name" }`, for the text of samples/name.txt."""
    found = []
    for entry in tomllib.loads((SAMPLES / "examples.toml").read_text("utf-8"))[tab]:
        for name, value in entry["fields"].items():
            if isinstance(value, dict):
                entry["fields"][name] = sample_text(value["sample"])
        found.append(Example(**entry))
    return found


class Panel:
    def __init__(self, page: Page, tab: str) -> None:
        self.page, self.tab = page, tab
        self.fields: dict[str, Any] = {}
        self.outputs: dict[str, Any] = {}
        self.pickable: list[str] = []  # the outputs whose clicks go to the tab's `show`
        self.triggers: list[Any] = []  # each runs the tab
        self.example_buttons: list[tuple[Any, Example]] = []

    def field(
        self, kind: Any, name: str, choices: Sequence[str] = (), runs: bool = True, **options: Any
    ) -> Any:
        """An input. Text runs the tab on Enter, never on a keystroke; other kinds on any change."""
        key = f"{self.tab}.{name}" if name != "language" else "common.language"
        if choices:
            options.setdefault("value", choices[0])
        component = self.page.add(kind, key, choices, elem_id=f"{self.tab}-{name}", **options)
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

    def stepper(self, name: str, last: int, value: int, first: int = 0, classes: str = "") -> None:
        """A slim slider, for moving through the steps of an algorithm."""
        options = {"minimum": first, "maximum": last, "step": 1, "value": value, "container": False}
        self.field(
            gr.Slider, name, buttons=[], elem_classes=["stepper", *classes.split()], **options
        )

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
        with gr.Row(elem_classes="examples"):
            for example in examples(self.tab):
                self._example_button(example)
        self.notice = gr.HTML(
            elem_id=f"{self.tab}-notice",
            elem_classes="output",
            js_on_load=f"const UPLOAD_BYTES = {limits.UPLOAD_BYTES};\n{_NOTICE}",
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
        identity = f"{self.tab}-{name}"
        self.outputs[name] = gr.HTML(
            elem_id=identity, elem_classes="output", js_on_load=_PICK, apply_default_css=False
        )

    def plot(self, name: str) -> None:
        self.outputs[name] = gr.Plot(show_label=False, elem_id=f"{self.tab}-{name}")

    def text(self, name: str) -> None:
        self.page.add(gr.Markdown, f"{self.tab}.{name}", elem_classes=name)

    def folded(self, name: str) -> Any:
        return self.page.add(
            gr.Accordion, f"{self.tab}.{name}", open=False, elem_id=f"{self.tab}-{name}"
        )

    def explanation(self) -> None:
        with self.page.add(gr.Accordion, "common.how", open=False):
            self.text("how")

    def _example_button(self, example: Example) -> None:
        button = self.page.add_worded(
            gr.Button,
            lambda t: {
                "value": t(
                    "common.fails" if example.fails else "common.example",
                    label=example.label[t.language],
                )
            },
            size="sm",
            elem_classes="fails" if example.fails else None,
        )
        self.example_buttons.append((button, example))


def text_language(choice: str) -> str | None:
    """What `language_field` holds, as the API wants it."""
    return {"english": "en", "chinese": "zh"}.get(choice)
