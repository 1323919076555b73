"""Connects a panel's widgets to the functions that draw its results."""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import gradio as gr
from plotly.graph_objects import Figure

from nlpdemo.data.files import too_large
from nlpdemo.errors import InputError, NlpdemoError, is_full_disk
from nlpdemo.ui.core import inbox
from nlpdemo.ui.core.jobs import TICK_SECONDS, Job, Lane, View
from nlpdemo.ui.core.page import INTERNAL, Shown, TabState, Visit
from nlpdemo.ui.core.panel import Fields, Panel
from nlpdemo.ui.core.strings import Strings
from nlpdemo.ui.core.undo import Undo

Data = dict[Any, Any]  # Gradio's inputs or updates, by component
JOBS_AT_ONCE = 8  # in each lane of each tab
QUIET_SECONDS = 1.0  # between two frames that have nothing new but progress
UNQUEUED = INTERNAL | {"queue": False}


@dataclass(frozen=True)
class Context:
    """What a tab's function knows besides its form."""

    state: TabState
    picked: dict[str, Any] = field(default_factory=dict)  # the `data-pick` of a clicked element
    redrawing: bool = False  # only the interface's language has changed
    interrupting: bool = False  # this takes the place of a job that was still running
    given: Any = None  # the value of an action's own input, such as an upload's path
    placed: dict[str, int] = field(default_factory=dict)  # each answer that `place` has given

    @property
    def t(self) -> Strings:
        """In the interface's language of this moment, which may change while a job runs."""
        return Strings(self.state.language or "en")

    def place(self, name: str, count: int, otherwise: int = 0) -> int:
        """The index that was clicked. The input may have been edited since that was drawn."""
        picked = self.picked.get(name)
        self.placed[name] = int(
            picked if isinstance(picked, int) and 0 <= picked < count else otherwise
        )
        return self.placed[name]

    def span_in(self, text: str) -> tuple[int, int] | None:
        """Where the part of the text that was clicked starts and ends, if one was."""
        start, end = (self.place(name, len(text) + 1) for name in ("start", "end"))
        return (start, end) if start < end else None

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
    draws: Collection[str] | None = None  # all that it sets, if not what the tab's `show` does


def _refuse_upload(_: Any, context: Context) -> Iterator[View]:
    raise too_large(str(context.picked["name"])[:100])


def _miss_upload(_: Any, __: Context) -> Iterator[View]:
    raise InputError("upload_gone")


class Wiring:
    """`show` draws the tab. So do its button, fields and examples, unless they have a `run`.

    `writes` are the fields that they may set. `uses` names the fields that a view reads or shows,
    if not all: examples and lessons leave the others alone. `places` are the parts of a click that
    say where the visitor is in a result, and so outlast a change of language.

    A link and the code hold the form that was last drawn, and the place in its result: the `places`
    of the last click, what `Context.place` gave, and `place_of`, which is for a tab whose clicks
    add up. `show` gets a link's place as one click. `as_shown` gives the form that makes the
    result again, where the one last drawn would not; `check_shareable` may refuse a link.
    `upgrade` completes the fields of a link or a lesson step that is older than one of the tab's.
    """

    def __init__(
        self,
        panel: Panel,
        form: Any,
        show: Any,
        run: Action | None = None,
        writes: Collection[str] = (),
        places: Collection[str] = (),
        as_shown: Callable[[Any, Context], Any] = lambda form, _: form,
        check_shareable: Callable[[Any], None] = lambda _: None,
        upgrade: Callable[[dict[str, Any]], dict[str, Any]] = lambda fields: fields,
        uses: Callable[[Fields], Collection[str]] = lambda fields: fields.keys(),
        place_of: Callable[[Context], dict[str, Any]] = lambda x: x.memory.get("place", {}),
    ) -> None:
        self.panel, self.page, self.form = panel, panel.page, form
        self.as_shown, self.check_shareable, self.place_of = as_shown, check_shareable, place_of
        self.upgrade, self.uses, self.undo = upgrade, uses, Undo(panel, uses)
        self.show = show if isinstance(show, Action) else Action(show, clears=panel.outputs)
        self.run = run or self.show
        self.places, self.starting = places, threading.Lock()
        self.drawn = [*panel.outputs, *writes]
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

            def work(form: Any, context: Context) -> Iterator[View]:
                for view in action.work(form, context):
                    folder.cleanup()
                    yield view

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

    def on_screen(self, typed: Any, context: Context) -> Shown:
        """With no result on the page, it is the fields as they stand."""
        if (shown := context.state.shown) is None:
            return Shown(self.as_shown(typed, context), {})
        place = shown.place | self.place_of(context)
        place = {name: value for name, value in place.items() if value is not None}
        return Shown(self.as_shown(shown.form, context), place)

    def _places_of(self, picked: dict[str, Any]) -> dict[str, Any]:
        return {name: picked[name] for name in self.places if name in picked}

    def _replaces(self, action: Action) -> bool:
        """Whether it fills fields from elsewhere, as an upload does. `show` only moves them on."""
        return any(name in self.panel.fields for name in action.draws or ())

    def _draw(self, action: Action, data: Data, **situation: Any) -> Iterator[Data]:
        state: TabState = data[self.page.visit].tabs[self.panel.tab]
        state.language = "zh" if data[self.page.language] == "zh" else "en"
        state.drawn, sent = True, self.panel.sent(data)

        def work() -> Iterator[View]:
            return action.work(self.form(**self.panel.checked(sent)), context)

        try:
            with self.starting:  # ending an edit by a click sends two events at once
                earlier = state.jobs.get(action.lane)
                cut_short = bool(earlier and not earlier.stopped)
                context = Context(state, interrupting=cut_short, **situation)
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
        for view in job.views():
            # A job that a newer one has stopped must leave the page to it.
            if job.stopped and context.state.jobs[action.lane] is not job:
                yield self.no_change()
                return
            view |= self._note(view, action, context, fields)
            drawn |= view.keys()
            now, update = time.monotonic(), opening | _sendable(self.panel.components(view))
            slow = now - started >= TICK_SECONDS
            if not job.finished and (view or (slow and (opening or now - sent >= QUIET_SECONDS))):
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

    def _note(self, view: View, action: Action, context: Context, fields: Fields) -> View:
        """Remember what a view on its way to the page is of, and what it replaces there."""
        state, more = context.state, View()
        written = {name: value for name, value in view.items() if name in fields}
        if written and self._replaces(action):
            self.undo.keep(state, fields, written)
            more["undo"] = self.undo.draw(state, context.t)
        fields |= written
        if not view.keys().isdisjoint(self.panel.pickable):
            place = self._places_of(context.picked) | context.placed
            state.shown = Shown(self.form(**fields), place)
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
