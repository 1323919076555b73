"""What the tabs share: the interface's language, and each visitor's own state."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

import gradio as gr

from nlpdemo.ui.core.jobs import Job
from nlpdemo.ui.core.strings import Strings

Fields = dict[str, Any]  # values by the names of their fields
Kept = TypeVar("Kept")

# For the page's own listeners, which are no part of the HTTP API.
# Left to itself, the browser updates the hidden progress of every output that any listener has ever
# had, several times for each click.
INTERNAL: dict[str, Any] = {
    "api_visibility": "private",
    "show_progress": "hidden",
    "show_progress_on": [],
}


@dataclass(frozen=True)
class Shown:
    """What the results on the page were drawn from. The fields may have been edited since."""

    fields: Fields
    place: dict[str, Any]  # where the visitor is in them: a sentence, a word, a cell


@dataclass
class TabState:
    jobs: dict[str, Job] = field(default_factory=dict)  # the latest in each lane
    language: str | None = None  # the one that its results were last drawn in
    drawn: bool = False  # on the page as it is now, which may have been reloaded
    shown: Shown | None = None
    picked: dict[str, Any] = field(default_factory=dict)  # the click that its results answer
    _kept: dict[type, Any] = field(default_factory=dict)

    def kept(self, kind: type[Kept]) -> Kept:
        """The one of this class that the visitor keeps on this tab between clicks."""
        return cast(Kept, self._kept.get(kind) or self._kept.setdefault(kind, kind()))


class Visit:
    """One visitor's. Gradio drops it an hour after they close the page."""

    def __init__(self, open_tab: str) -> None:
        self.open_tab = open_tab
        self.tabs: defaultdict[str, TabState] = defaultdict(TabState)


class Page:
    def __init__(self, first_tab: str) -> None:
        self.visit = gr.State(Visit(first_tab))
        self.language = gr.Radio(
            [("English", "en"), ("中文", "zh")],
            value="en",
            label="Language / 语言",
            container=False,
            interactive=True,
            elem_id="language",
            render=False,
        )
        self.wording: dict[Any, Callable[[Strings], dict[str, Any]]] = {}

    def add(self, kind: Any, key: str, choices: Sequence[str] = (), **options: Any) -> Any:
        """A component worded by the strings under `key`. A choice's value is never translated."""

        def words(t: Strings) -> dict[str, Any]:
            names = ("label", "info", "placeholder", "value")
            found = {name: t(f"{key}.{name}") for name in names if f"{key}.{name}" in t}
            labelled = [(t(f"{key}.choices.{choice}"), choice) for choice in choices]
            return found | {"choices": labelled} if choices else found

        return self.add_worded(kind, words, **options)

    def add_worded(
        self, kind: Any, words: Callable[[Strings], dict[str, Any]], **options: Any
    ) -> Any:
        component = kind(**words(Strings("en")), **options)
        self.wording[component] = words
        return component

    def add_html(self, template: str, values: dict[str, Any] | None = None, **options: Any) -> Any:
        def words(t: Strings) -> dict[str, Any]:
            return {"value": t.render(template, **(values or {}))}

        return self.add_worded(gr.HTML, words, apply_default_css=False, **options)

    def reword(self, t: Strings) -> dict[Any, Any]:
        return {component: gr.update(**words(t)) for component, words in self.wording.items()}
