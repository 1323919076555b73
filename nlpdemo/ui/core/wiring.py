"""Connects a panel's widgets to the functions that draw its results."""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import gradio as gr
from plotly.graph_objects import Figure

from nlpdemo.data.files import too_large
from nlpdemo.errors import InputError, NlpdemoError, is_full_disk
from nlpdemo.ui.core import inbox
from nlpdemo.ui.core.jobs import TICK_SECONDS, Job, Lane, Update
from nlpdemo.ui.core.page import INTERNAL, Fields, Shown, TabState, Visit
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.strings import Strings, known_language
from nlpdemo.ui.core.undo import Undo
from nlpdemo.ui.core.view import Context

Data = dict[Any, Any]  # Gradio's inputs or updates, by component
JOBS_AT_ONCE = 8  # in each lane of each tab
QUIET_SECONDS = 1.0  # between two frames that have nothing new but progress
UNQUEUED = INTERNAL | {"queue": False}


@dataclass(frozen=True)
class Action:
    """`work(form, context)` yields updates, and each replaces what it names on the page."""

    work: Callable[[Any, Context], Iterator[Update]] | None = None  # by default, the view's `show`
    lane: str = "main"  # a job replaces the visitor's earlier one in its lane, and no other
    clears: Collection[str] = ()  # the outputs that must not stand under its error message
    tells: str | None = None  # the output for that message, if the top of the tab is too far away
    draws: Collection[str] | None = None  # all that it sets, if not what the tab's `show` does


def _refuse_upload(_: Any, context: Context) -> Iterator[Update]:
    raise too_large(str(context.picked["name"])[:100])


def _miss_upload(_: Any, __: Context) -> Iterator[Update]:
    raise InputError("upload_gone")


class Wiring:
    """The chosen view's `show` draws the tab, whenever a field, a button or an example asks.

    A tab may give those a `run` of their own, and its results a `show` that keeps them under an
    error. `upgrade` completes the fields of a link or a lesson that is older than one of them.
    """

    def __init__(
        self,
        panel: Panel,
        show: Action | None = None,
        run: Action | None = None,
        upgrade: Callable[[Fields], Fields] = lambda fields: fields,
    ) -> None:
        self.panel, self.page, self.upgrade = panel, panel.page, upgrade
        self.show = show or Action(clears=panel.outputs)
        self.run = run or self.show
        self.undo, self.starting = Undo(panel), threading.Lock()
        self.drawn = [*panel.outputs, *(x for view in panel.views.values() for x in view.writes)]
        self.lanes = defaultdict[str, Lane](lambda: Lane(JOBS_AT_ONCE))

        self.on(panel.triggers, self.run)
        self.on_pick(panel.pickable, self.show)
        self.on_select([panel.notice], Action(_refuse_upload, "refusal", draws=()))
        panel.stop.click(self.stop, self.page.visit, **UNQUEUED)

    def accept(self, fields: dict[str, Any]) -> dict[str, Any]:
        """The fields of a link or a lesson step, checked and then brought up to date."""
        return self.upgrade(dict(self.panel.checked(fields)))

    def on(self, triggers: list[Any], action: Action, given: Any = None) -> Any:
        """`given` is a component whose value only this action needs."""

        def listen(data: Data) -> Iterator[Data]:
            yield from self._draw(action, data, given=data.get(given))

        def read_upload(data: Data) -> Iterator[Data]:
            """The file is deleted when the action has something to show, or has ended without."""
            path = (data[given] or {}).get("path", "")
            if (folder := inbox.take(path)) is None:
                yield from self._draw(replace(action, work=_miss_upload), data)
                return

            def work(_: Any, context: Context) -> Iterator[Update]:
                for update in self.perform(action, context):
                    folder.cleanup()
                    yield update

            with folder:
                yield from self._draw(replace(action, work=work), data, given=path)

        listener = read_upload if isinstance(given, gr.UploadButton) else listen
        return gr.on(triggers, listener, **self.options(action, given))

    def on_pick(self, outputs: list[str], action: Action) -> Any:
        return self.on_select([self.panel.outputs[name] for name in outputs], action)

    def on_select(self, components: list[Any], action: Action) -> Any:
        def pick(data: Data, event: gr.EventData) -> Iterator[Data]:
            yield from self._draw(action, data, picked=dict(event.picked))

        return gr.on([component.select for component in components], pick, **self.options(action))

    def run_after(self, event: Any, wanted: Callable[[TabState], bool]) -> None:
        def follow(data: Data) -> Iterator[Data]:
            asked = wanted(data[self.page.visit].tabs[self.panel.tab])
            yield from self._draw(self.run, data) if asked else [self.no_change()]

        event.then(follow, **self.options(self.run))

    def refresh_on(self, tab: Any) -> None:
        def select(data: Data) -> Iterator[Data]:
            visit = data[self.page.visit]
            was_open, visit.open_tab = visit.open_tab == self.panel.tab, self.panel.tab
            yield from [self.no_change()] if was_open else self.refresh(data)

        tab.select(select, **self.options(self.show))

    def refresh_after(self, event: Any) -> None:
        event.then(self.refresh, **self.options(self.show))

    def stop(self, visit: Visit) -> None:
        for job in list(visit.tabs[self.panel.tab].jobs.values()):
            job.wrap_up()

    def options(self, action: Action, given: Any = None) -> dict[str, Any]:
        """Gradio builds each output anew for each frame, even to skip it. So they are few."""
        panel = self.panel
        inputs = {self.page.visit, self.page.language, *panel.fields.values(), given} - {None}
        names = [*(self.drawn if action.draws is None else action.draws)]
        names += ["undo"] if self._replaces(action) else []
        drawn = panel.components(dict.fromkeys(names))
        return INTERNAL | {
            "inputs": inputs,
            "outputs": [panel.notice, panel.status, *drawn],
            "preprocess": False,  # a thread for each input, and errors that are only in English
            "postprocess": False,  # which keeps every value sent until the visitor leaves
            "trigger_mode": "multiple",
            "concurrency_limit": None,  # jobs wait for a turn themselves, and can say so
        }

    def no_change(self) -> Data:
        return {self.panel.status: gr.skip()}

    def refresh(self, data: Data) -> Iterator[Data]:
        """Draw the tab if it is open, and has not been drawn in the interface's language."""
        visit, language = data[self.page.visit], data[self.page.language]
        state = visit.tabs[self.panel.tab]
        if visit.open_tab != self.panel.tab or (state.drawn and language == state.language):
            yield self.no_change()
        else:
            again = state.language is not None  # if not, what was picked is a link's place
            picked = self._places_of(state.picked) if again else state.picked
            yield from self._draw(self.show, data, picked=picked, redrawing=again)

    def on_screen(self, context: Context) -> Shown:
        """With no result on the page, it is the fields as they stand."""
        shown = context.state.shown or Shown(context.fields, {})
        view = self.panel.view(shown.fields)
        place = shown.place | (view.place_of(context) if context.state.shown else {})
        place = {name: value for name, value in place.items() if value is not None}
        return Shown(view.as_shown(shown.fields, context), place)

    def perform(self, action: Action, context: Context) -> Iterator[Update]:
        view, form = self.panel.view(context.fields), self.panel.form(context.fields)
        if action.work:
            yield from action.work(form, context)
            return
        # What another view drew must not be there still when the visitor goes back to that one.
        others = set(self.panel.pickable).difference(self.panel.outputs_of(view))
        blank = dict.fromkeys(others, "")
        for update in view.show(form, context):
            yield blank | update
            blank = {}

    def _places_of(self, picked: dict[str, Any]) -> dict[str, Any]:
        names = (name for view in self.panel.views.values() for name in view.places)
        return {name: picked[name] for name in names if name in picked}

    def _replaces(self, action: Action) -> bool:
        """Whether the action overwrites the visitor's input, and so needs an undo entry."""
        return any(name in self.panel.fields for name in action.draws or ())

    def _draw(self, action: Action, data: Data, **situation: Any) -> Iterator[Data]:
        state: TabState = data[self.page.visit].tabs[self.panel.tab]
        state.language = known_language(data[self.page.language])
        state.drawn, sent = True, self.panel.sent(data)

        try:
            with self.starting:  # ending an edit by a click sends two events at once
                earlier = state.jobs.get(action.lane)
                cut_short = bool(earlier and not earlier.stopped)
                context = Context(state, fields=dict(sent), interrupting=cut_short, **situation)
                work = partial(self.perform, action, context)
                job = state.jobs[action.lane] = Job(work, self.lanes[action.lane], earlier)
        except NlpdemoError as busy:
            message = busy.message(state.language)
            yield {self.panel.notice: context.t.render("notice", message=message, calm=False)}
            return
        if action is self.show:
            state.picked = context.picked
        try:
            yield from self._follow(job, action, context, sent)
        finally:
            job.stop()  # also when the visitor has closed the page

    def _follow(self, job: Job, action: Action, context: Context, fields: Fields) -> Iterator[Data]:
        started = sent = time.monotonic()
        drawn = set[str]()
        opening = {self.panel.notice: ""}  # only once, as a job in another lane may have news
        for frame in job.updates():
            # A job that a newer one has stopped must leave the page to it.
            if job.stopped and context.state.jobs[action.lane] is not job:
                yield self.no_change()
                return
            frame |= self._note(frame, action, context, fields)
            drawn |= frame.keys()
            now, update = time.monotonic(), opening | _sendable(self.panel.components(frame))
            slow = now - started >= TICK_SECONDS
            if not job.finished and (frame or (slow and (opening or now - sent >= QUIET_SECONDS))):
                status = context.t.render("status", progress=job.progress) if slow else ""
                yield update | {self.panel.status: status}
                opening, sent = {}, now
        update[self.panel.status] = ""
        if message := _ending(job, t := context.t):
            cleared = set(action.clears) - drawn
            update |= self.panel.components(dict.fromkeys(cleared))
            if cleared.issuperset(self.panel.pickable):
                context.state.shown = None
            place = self.panel.outputs[action.tells] if action.tells else self.panel.notice
            update[place] = t.render("notice", message=message, calm=job.stopped)
        yield update

    def _note(self, frame: Update, action: Action, context: Context, fields: Fields) -> Update:
        """Remember what a frame on its way to the page is of, and what it replaces there."""
        state, more = context.state, Update()
        written = {name: value for name, value in frame.items() if name in fields}
        if written and self._replaces(action):
            self.undo.keep(state, fields, written)
            more["undo"] = self.undo.draw(state, context.t)
        fields |= written
        if not frame.keys().isdisjoint(self.panel.pickable):
            place = self._places_of(context.picked) | context.placed
            state.shown = Shown(dict(fields), place)
        return more


def _sendable(values: Data) -> Data:
    return {
        part: part.postprocess(value).model_dump() if isinstance(value, Figure) else value
        for part, value in values.items()
    }


def _ending(job: Job, t: Strings) -> str:
    if isinstance(job.error, NlpdemoError):
        return job.error.message(t.language)
    if job.error and is_full_disk(job.error):
        return NlpdemoError("disk_full").message(t.language)
    if job.error:
        logging.getLogger(__name__).error("A tab failed", exc_info=job.error)
        return t("common.no_memory" if isinstance(job.error, MemoryError) else "common.failed")
    return t("common.stopped") if job.stopped else ""
