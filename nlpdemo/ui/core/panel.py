"""The widgets that every tab is laid out from. Fields and outputs are known by name."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import gradio as gr

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.ui.core.examples import examples
from nlpdemo.ui.core.fields import check_value, sent_value
from nlpdemo.ui.core.page import Fields, Page
from nlpdemo.ui.core.strings import Strings
from nlpdemo.ui.core.view import View, views_of
from nlpdemo.ui.core.visibility import Condition, Visibility, holds

EXCERPT = 40  # characters


def scripts(*names: str) -> str:
    """For an HTML component to run these files of static/, which theme.py puts in the page."""
    return "".join(f"nlpdemo.{name}(element, trigger);" for name in names)


class Panel:
    def __init__(self, page: Page, tab: str) -> None:
        self.page, self.tab, self.views = page, tab, views_of(tab)
        self.switch: str | None = None  # the field that chooses among the views
        self.own_texts = False
        self.visibility = Visibility(tab)
        self._conditions: list[Condition] = []  # of the `shown_if` blocks that are open
        self._field_conditions: dict[str, list[Condition]] = {}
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
        self.fields[name], self._field_conditions[name] = component, list(self._conditions)
        return self._restricted(component)

    def view_switch(self, name: str = "view", own_texts: bool = False) -> None:
        """With `own_texts`, a view gets its text back when another's example has replaced it."""
        self.switch, self.own_texts = name, own_texts
        self.segments(name, list(self.views), runs=not own_texts)

    def views_and_inputs(self, **segments: Sequence[str]) -> None:
        """The row of views and of any other choices, then the view's inputs and the button."""
        with gr.Row(elem_classes="toolbar"):
            self.view_switch()
            for name, choices in segments.items():
                self.segments(name, choices)
        with gr.Row(elem_classes="ask"):
            self.own_controls()
            self.button("run")

    def own_controls(self) -> None:
        """The place for the fields that only one view has."""
        for view in self.views.values():
            if view.controls:
                view.controls(self)

    @contextmanager
    def shown_if(self, **condition: Collection[object]) -> Iterator[None]:
        """What is laid out inside shows only while one of these fields has one of these values."""
        self._conditions.append(condition)
        yield
        self._conditions.pop()

    def hide_unused(self, tab: Any) -> None:
        """Once the layout is complete: each field and output shows in the views that use it."""
        users: dict[Any, set[str]] = {}
        for view in self.views.values():
            for part in self.components(dict.fromkeys([*view.inputs, *self.outputs_of(view)])):
                users.setdefault(part, set()).add(view.name)
        if self.switch:
            users[self.fields[self.switch]] = every = set(self.views)
            self.visibility.restrict_to_views(
                tab, self.switch, lambda x: users.get(x, set()), every
            )

    def view(self, fields: Fields) -> View:
        """The one that is chosen."""
        if self.switch is None:
            return next(iter(self.views.values()))
        return self.views[limits.check_choice(self.switch, fields[self.switch], self.views)]

    def form(self, fields: Fields) -> Any:
        """The chosen view's own inputs. A fault in another view's does not hold it up."""
        view = self.view(fields)
        return view.form(**self.checked({name: fields[name] for name in view.inputs}))

    def uses(self, fields: Fields) -> set[str]:
        """The fields that are in view. Examples and lessons leave the others alone."""
        names = filter(None, [self.switch, *self.view(fields).inputs])
        return {x for x in names if all(holds(c, fields) for c in self._field_conditions[x])}

    def outputs_of(self, view: View) -> Collection[str]:
        return self.outputs if view.outputs is None else view.outputs

    def main_text(self, name: str, lines: int = 2, upload: bool = False) -> Any:
        """The tab's text box with its button beside it, and perhaps one for a file."""
        with gr.Row(elem_classes="ask"):
            self.bare_text(name, lines=lines, max_lines=max(lines, 4))
            self.button("run")
            return self.upload("upload", "common") if upload else None

    def bare_text(self, name: str, **options: Any) -> None:
        """A text box with no frame or label."""
        self.field(gr.Textbox, name, container=False, autoscroll=False, **options)

    def segments(self, name: str, choices: Sequence[str], **options: Any) -> None:
        """A row of choices with no label, for a toolbar."""
        self.field(gr.Radio, name, choices, container=False, elem_classes="segments", **options)

    def stepper(self, name: str, last: int, value: float, first: float = 0, by: float = 1) -> None:
        """A slim slider, for moving through the steps of an algorithm."""
        options: dict[str, Any] = {"minimum": first, "maximum": last, "step": by, "value": value}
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

    def examples(self, by_view: bool = False) -> None:
        """The row of examples, and under it the place for errors and progress.

        `by_view` shows only those of the chosen view.
        """
        for view in self.views if by_view else ():
            self.visibility.restrict_selector(f'[data-view="{view}"]', {str(self.switch): [view]})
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

    def output(self, name: str, pickable: bool = True, runs: Sequence[str] = ()) -> None:
        """`runs` names any scripts of the tab's own that this output needs."""
        self.pickable += [name] if pickable else []
        self.outputs[name] = self._html(name, scripts("pick", *runs))

    def plot(self, name: str) -> None:
        self.outputs[name] = gr.Plot(show_label=False, elem_id=f"{self.tab}-{name}")

    def text(self, name: str) -> None:
        self.page.add(gr.Markdown, f"{self.tab}.{name}", elem_classes=name)

    def row(self) -> Any:
        return self._restricted(gr.Row())

    def folded(self, name: str) -> Any:
        fold = self.page.add(
            gr.Accordion,
            f"{self.tab}.{name}",
            open=False,
            elem_id=f"{self.tab}-{name}",
            elem_classes="folded",
        )
        return self._restricted(fold)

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

    def _restricted(self, block: Any) -> Any:
        for condition in self._conditions:
            self.visibility.restrict(block, condition)
        return block

    def _key(self, name: str) -> str:
        return f"{self.tab}.{name}" if name != "language" else "common.language"

    def _html(self, name: str, code: str, classes: str = "") -> Any:
        return gr.HTML(
            elem_id=f"{self.tab}-{name}",
            elem_classes=["output", *classes.split()],
            js_on_load=code,
            apply_default_css=False,
        )


def text_language(choice: str) -> str | None:
    """What `language_field` holds, as the API wants it."""
    return {"english": "en", "chinese": "zh"}.get(choice)
