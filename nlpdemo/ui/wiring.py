"""Connects a panel's widgets to the functions that draw its results."""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

import gradio as gr

from nlpdemo.errors import NlpdemoError
from nlpdemo.text.files import too_large
from nlpdemo.ui.jobs import TICK_SECONDS, Job, View
from nlpdemo.ui.page import INTERNAL, TabState, Visit
from nlpdemo.ui.panel import Example, Panel, examples
from nlpdemo.ui.strings import Strings

Data = dict[Any, Any]  # Gradio's inputs or updates, by component
JOBS_AT_ONCE = 4  # in each lane of each tab
UNQUEUED = INTERNAL | {"queue": False}


@dataclass(frozen=True)
class Context:
    """What a tab's function knows besides its form."""

    state: TabState
    picked: dict[str, Any] = field(default_factory=dict)  # the `data-pick` of a clicked element
    redrawing: bool = False  # only the interface's language has changed
    interrupting: bool = False  # this takes the place of a job that was still running
    given: Any = None  # the value of an action's own input, such as an upload's path

    @property
    def t(self) -> Strings:
        """In the interface's language of this moment, which may change while a job runs."""
        return Strings(self.state.language or "en")

    def place(self, name: str, count: int, otherwise: int = 0) -> int:
        """The index that was clicked. The input may have been edited since that was drawn."""
        picked = self.picked.get(name)
        return picked if isinstance(picked, int) and 0 <= picked < count else otherwise

    @property
    def memory(self) -> dict[str, Any]:
        """This visitor's, for this tab."""
        return self.state.memory


@dataclass(frozen=True)
class Action:
    """`work(form, context)` yields views, and each replaces what it names on the page."""

    work: Callable[[Any, Context], Iterator[View]]
    lane: str = "main"  # a job replaces the visitor's earlier one in its lane, and no other
    clears: Collection[str] = ()  # the outputs that must not stand under its error message
    tells: str | None = None  # the output for that message, if the top of the tab is too far away


def _refuse_upload(_: Any, context: Context) -> Iterator[View]:
    raise too_large(str(context.picked["name"])[:100])


class Wiring:
    """`show` draws the tab. So do its button, fields and examples, unless they have a `run`."""

    def __init__(self, panel: Panel, form: Any, show: Any, run: Action | None = None) -> None:
        self.panel, self.page, self.form = panel, panel.page, form
        self.show = show if isinstance(show, Action) else Action(show, clears=panel.outputs)
        self.run = run or self.show
        self.turns = defaultdict[str, threading.Semaphore](
            lambda: threading.Semaphore(JOBS_AT_ONCE)
        )
        # An example resets each choice that any example makes, so that it always looks the same.
        named = {name for example in examples(panel.tab) for name in example.fields}
        named |= {"language"} & panel.fields.keys()
        values = {name: panel.fields[name].value for name in named}
        self.defaults = {name: value for name, value in values.items() if value not in (None, "")}

        self.on(panel.triggers, self.run)
        self.on_pick(panel.pickable, self.show)
        for button, example in panel.example_buttons:
            # Run as a second step: the click may also end an edit, whose run must not come last.
            fill = self._filler(example)
            filled = button.click(fill, None, list(panel.fields.values()), **UNQUEUED)
            filled.then(self._listener(self.run), **self._options())
        self._on_select([panel.notice], Action(_refuse_upload, lane="refusal"))
        panel.stop.click(self.stop, self.page.visit, **UNQUEUED)

    def on(self, triggers: list[Any], action: Action, given: Any = None) -> Any:
        """`given` is a component whose value only this action needs."""
        return gr.on(triggers, self._listener(action, given), **self._options(given))

    def on_pick(self, outputs: list[str], action: Action) -> Any:
        return self._on_select([self.panel.outputs[name] for name in outputs], action)

    def _on_select(self, components: list[Any], action: Action) -> Any:
        def pick(data: Data, event: gr.EventData) -> Iterator[Data]:
            yield from self._draw(action, data, picked=dict(event.picked))

        return gr.on([component.select for component in components], pick, **self._options())

    def refresh_on(self, tab: Any) -> None:
        def select(data: Data) -> Iterator[Data]:
            data[self.page.visit].open_tab = self.panel.tab
            yield from self._refresh(data)

        tab.select(select, **self._options())

    def refresh_after(self, event: Any) -> None:
        event.then(self._refresh, **self._options())

    def opening_values(self, language: str) -> Data:
        example = next(e for e in examples(self.panel.tab) if language in e.opens)
        return self._components(self.defaults | example.fields)

    def stop(self, visit: Visit) -> None:
        for job in list(visit.tabs[self.panel.tab].jobs.values()):
            job.wrap_up()

    def _options(self, given: Any = None) -> dict[str, Any]:
        panel = self.panel
        inputs = {self.page.visit, self.page.language, *panel.fields.values(), given} - {None}
        outputs = [panel.notice, panel.status, *panel.outputs.values(), *panel.fields.values()]
        return INTERNAL | {
            "inputs": inputs,
            "outputs": outputs,
            "trigger_mode": "multiple",
            "concurrency_limit": None,  # jobs wait for a turn themselves, and can say so
        }

    def _listener(self, action: Action, given: Any = None) -> Callable[[Data], Iterator[Data]]:
        def listen(data: Data) -> Iterator[Data]:
            yield from self._draw(action, data, given=data.get(given))

        return listen

    def _filler(self, example: Example) -> Callable[[], Data]:
        return lambda: self._components(self.defaults | example.fields)

    def _refresh(self, data: Data) -> Iterator[Data]:
        """Draw the tab if it is open, and has not been drawn in the interface's language."""
        visit, language = data[self.page.visit], data[self.page.language]
        drawn = visit.tabs[self.panel.tab].language
        if visit.open_tab != self.panel.tab or language in (None, drawn):
            yield {self.panel.status: gr.skip()}
        else:
            yield from self._draw(self.show, data, redrawing=drawn is not None)

    def _draw(self, action: Action, data: Data, **situation: Any) -> Iterator[Data]:
        state: TabState = data[self.page.visit].tabs[self.panel.tab]
        state.language = "zh" if data[self.page.language] == "zh" else "en"
        earlier = state.jobs.get(action.lane)
        context = Context(state, interrupting=bool(earlier and not earlier.stopped), **situation)
        form = self.form(**{name: data[component] for name, component in self.panel.fields.items()})
        if earlier:
            earlier.wrap_up()
        job = Job(lambda: action.work(form, context), self.turns[action.lane])
        state.jobs[action.lane] = job
        try:
            for update in self._follow(job, action, context):
                # A job that a newer one has stopped must leave the page to it.
                ousted = job.stopped and state.jobs[action.lane] is not job
                yield update if not ousted else {self.panel.status: gr.skip()}
        finally:
            job.stop()  # also when the visitor has closed the page

    def _follow(self, job: Job, action: Action, context: Context) -> Iterator[Data]:
        started, drawn, message = time.monotonic(), set[str](), ""
        opening = {self.panel.notice: ""}  # only once, as a job in another lane may have news
        try:
            for view in job.views():
                drawn |= view.keys()
                slow = time.monotonic() - started >= TICK_SECONDS
                status = context.t.render("status", progress=job.progress) if slow else ""
                yield self._components(view) | {self.panel.status: status} | opening
                opening = {}
            message = context.t("common.stopped") if job.stopped else ""
        except NlpdemoError as error:
            message = error.message(context.t.language)
        except Exception:
            logging.getLogger(__name__).exception("The %s tab failed", self.panel.tab)
            message = context.t("common.failed")
        closing = opening | {self.panel.status: ""}
        if message:
            closing |= self._components({name: None for name in action.clears if name not in drawn})
            place = self.panel.outputs[action.tells] if action.tells else self.panel.notice
            closing[place] = context.t.render("notice", message=message, calm=job.stopped)
        yield closing

    def _components(self, view: View) -> Data:
        named = self.panel.outputs | self.panel.fields
        return {named[name]: value for name, value in view.items()}
