"""Connects a panel's widgets to the functions that draw its results."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import gradio as gr

from nlpdemo.errors import NlpdemoError
from nlpdemo.ui.jobs import TICK_SECONDS, Job, View
from nlpdemo.ui.page import INTERNAL, TabState, Visit
from nlpdemo.ui.panel import Example, Panel, examples
from nlpdemo.ui.strings import Strings

Data = dict[Any, Any]  # Gradio's inputs or updates, by component
JOBS_AT_ONCE = 4  # on each tab
UNQUEUED = INTERNAL | {"queue": False}


@dataclass(frozen=True)
class Context:
    """What a tab's function knows besides its form."""

    t: Strings
    memory: dict[str, Any]  # this visitor's, for this tab
    picked: dict[str, Any] = field(default_factory=dict)  # the `data-pick` of a clicked element
    redrawing: bool = False  # only the interface's language has changed


class Wiring:
    """`show(form(**fields), context)` yields views, and each replaces what it names on the page."""

    def __init__(
        self, panel: Panel, form: Any, show: Callable[[Any, Context], Iterator[View]]
    ) -> None:
        self.panel, self.page, self.form, self.show = panel, panel.page, form, show
        self.turns = threading.Semaphore(JOBS_AT_ONCE)
        # An example resets each choice that any example makes, so that it always looks the same.
        named = {name for example in examples(panel.tab) for name in example.fields}
        named |= {"language"} & panel.fields.keys()
        self.defaults = {n: panel.fields[n].value for n in named if panel.fields[n].value}

        self.listen(panel.triggers, self.run)
        picks = [output.select for output in panel.outputs.values() if isinstance(output, gr.HTML)]
        self.listen(picks, self.pick)
        for button, example in panel.example_buttons:
            # Run as a second step: the click may also end an edit, whose run must not come last.
            fill = self._filler(example)
            filled = button.click(fill, None, list(panel.fields.values()), **UNQUEUED)
            filled.then(self.run, **self._options())
        panel.stop.click(self.stop, self.page.visit, **UNQUEUED)

    def listen(self, triggers: list[Any], listener: Callable[..., Iterator[Data]]) -> None:
        gr.on(triggers, listener, **self._options())

    def refresh_after(self, event: Any) -> None:
        event.then(self.refresh, **self._options())

    def _options(self) -> dict[str, Any]:
        panel = self.panel
        return INTERNAL | {
            "inputs": {self.page.visit, self.page.language, *panel.fields.values()},
            "outputs": [
                panel.notice,
                panel.status,
                *panel.outputs.values(),
                *panel.fields.values(),
            ],
            "trigger_mode": "multiple",
            "concurrency_limit": None,  # jobs wait for a turn themselves, and can say so
        }

    def run(self, data: Data) -> Iterator[Data]:
        yield from self._draw(data)

    def pick(self, data: Data, event: gr.EventData) -> Iterator[Data]:
        yield from self._draw(data, picked=dict(event.picked))

    def select(self, data: Data) -> Iterator[Data]:
        data[self.page.visit].open_tab = self.panel.tab
        yield from self.refresh(data)

    def refresh(self, data: Data) -> Iterator[Data]:
        """Draw the tab if it is open, and has not been drawn in the interface's language."""
        visit, language = data[self.page.visit], data[self.page.language]
        drawn = visit.tabs[self.panel.tab].language
        if visit.open_tab != self.panel.tab or language in (None, drawn):
            yield {self.panel.status: gr.skip()}
        else:
            yield from self._draw(data, redrawing=drawn is not None)

    def opening_values(self, language: str) -> Data:
        example = next(e for e in examples(self.panel.tab) if language in e.opens)
        return self._components(self.defaults | example.fields)

    def stop(self, visit: Visit) -> None:
        if job := visit.tabs[self.panel.tab].job:
            job.stop()

    def _filler(self, example: Example) -> Callable[[], Data]:
        return lambda: self._components(self.defaults | example.fields)

    def _draw(self, data: Data, **situation: Any) -> Iterator[Data]:
        state: TabState = data[self.page.visit].tabs[self.panel.tab]
        context = Context(Strings(data[self.page.language] or "en"), state.memory, **situation)
        form = self.form(**{name: data[component] for name, component in self.panel.fields.items()})
        self.stop(data[self.page.visit])
        job = state.job = Job(lambda: self.show(form, context), self.turns)
        state.language = context.t.language
        try:
            for update in self._follow(job, context.t):
                # A job that a newer one has replaced must leave the page to it.
                yield update if state.job is job else {self.panel.status: gr.skip()}
        finally:
            job.stop()  # also when the visitor has closed the page

    def _follow(self, job: Job, t: Strings) -> Iterator[Data]:
        started, drawn, message = time.monotonic(), dict[str, Any](), ""
        try:
            for view in job.views():
                drawn |= view
                slow = time.monotonic() - started >= TICK_SECONDS
                status = t.render("status", progress=job.progress) if slow else ""
                yield self._components(view) | {self.panel.status: status, self.panel.notice: ""}
            message = t("common.stopped") if job.stopped else ""
        except NlpdemoError as error:
            message = error.message(t.language)
        except Exception:
            logging.getLogger(__name__).exception("The %s tab failed", self.panel.tab)
            message = t("common.failed")
        # Results of an earlier input must not stand under a message about this one.
        stale = {name: None for name in self.panel.outputs if message and name not in drawn}
        notice = t.render("notice", message=message, calm=job.stopped) if message else ""
        yield self._components(stale) | {self.panel.status: "", self.panel.notice: notice}

    def _components(self, view: View) -> Data:
        named = self.panel.outputs | self.panel.fields
        return {named[name]: value for name, value in view.items()}
