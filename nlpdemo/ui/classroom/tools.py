"""What every tab has around its result: examples, a lesson, a link to share, and the code."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import gradio as gr

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.ui.classroom import room, share
from nlpdemo.ui.classroom.lessons import Lesson
from nlpdemo.ui.classroom.snippets import snippet
from nlpdemo.ui.core.examples import examples
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.page import Fields, Shown, TabState
from nlpdemo.ui.core.strings import Strings, known_language
from nlpdemo.ui.core.view import Context
from nlpdemo.ui.core.wiring import UNQUEUED, Action, Data, Wiring


@dataclass
class ToolState:
    """Where the visitor is in the tab's tools."""

    lesson: tuple[int, int, bool] | None = None  # the open one, its step, and whether it was tried
    filled: bool = False  # the fields have new values, from which the tab has yet to be drawn


class Tools:
    def __init__(self, wiring: Wiring, lessons: list[Lesson]) -> None:
        self.wiring, self.panel, self.lessons = wiring, wiring.panel, lessons
        steps = []
        for lesson in lessons:
            try:
                steps += [wiring.accept(x.fields) for step in lesson.steps for x in step.versions]
            except InputError as error:
                raise InputError("lesson_fields", name=lesson.file, cause=error) from None
        wiring.undo.supplied += [*(x.fields for x in examples(self.panel.tab)), *steps]

        panel, page = self.panel, self.panel.page
        use = Action(self.use, "tools", draws=("dialog", "lesson"))
        wiring.on_select([panel.frame["heading"]], use)
        filling = UNQUEUED | {
            "inputs": {page.visit, page.language, *panel.fields.values()},
            "outputs": [panel.frame["lesson"], panel.frame["undo"], *panel.fields.values()],
            "preprocess": False,
            "trigger_mode": "multiple",
        }
        clicks = [panel.frame[name].select for name in ("example_row", "lesson", "undo")]
        # Run as a second step: the click may also end an edit, whose run must not come last.
        wiring.run_after(gr.on(clicks, self.fill, **filling), _take_filled)
        if panel.switch and panel.own_texts:
            switched = panel.fields[panel.switch].input(self.enter_view, **filling)
            wiring.run_after(switched, lambda _: True)

    def use(self, _: Any, context: Context) -> Iterator[Update]:
        t, kept, tool = context.t, context.kept(ToolState), context.picked.get("tool")
        if tool == "lesson":
            kept.lesson = None if kept.lesson else (0, 0, False)
            yield {"lesson": self.frames(context.state, t)["lesson"]}
            return
        shown = self.wiring.on_screen(context)
        if tool == "share":
            page = limits.check_text(context.picked.get("page"), limits.LINK_CHARACTERS)
            link = share.link(room.for_others(page), self.shared(shown, t.language))
            drawn = {"link": link, "picture": share.qr_code(link), "local": room.is_local(link)}
            yield {"dialog": t.render("share", opened=time.time(), **drawn)}
        else:
            code = snippet(self.panel.tab, shown.fields, shown.place)
            limits.check_count(len(code), limits.TOKENIZER_CHARACTERS, "code_too_long")
            yield {"dialog": t.render("code", opened=time.time(), code=code)}

    def shared(self, shown: Shown, language: str) -> share.Shared:
        """A text that is not on the screen stays out of the link: it may be long, or private."""
        self.panel.view(fields := shown.fields).check_shareable(fields)
        used = self.panel.uses(fields)
        fields = {k: v for k, v in fields.items() if k in used or self._is_setting(k, v)}
        return share.Shared(self.panel.tab, language, fields, shown.place)

    def _is_setting(self, name: str, value: Any) -> bool:
        """A hidden one that is out of its range would keep the link from opening."""
        try:
            return bool(self.panel.checked({name: value})) and not self.panel.is_typed(name)
        except InputError:
            return False

    def fill(self, data: Data, event: gr.EventData) -> Data:
        """Handle a click on an example, a lesson step or an undo link. The tab then runs."""
        panel, undo = self.panel, self.wiring.undo
        state, now, t = self._visitor(data)
        context = Context(state, dict(event.picked))
        if "example" in context.picked:
            known = examples(panel.tab)
            example = known[context.place("example", len(known))]
            fields = self._in_use(panel.resets | example.fields, now)
        elif "back" in context.picked:
            fields = undo.bring_back(state, context.picked["back"], now)
        else:
            fields = self._move_lesson(context, now, t)
        undo.keep(state, now, fields)
        state.kept(ToolState).filled = bool(fields)
        return panel.components(fields | self.frames(state, t))

    def enter_view(self, data: Data) -> Data:
        state, now, t = self._visitor(data)
        return self.panel.components(self.wiring.undo.on_return(state, now) | self.frames(state, t))

    def _visitor(self, data: Data) -> tuple[TabState, Fields, Strings]:
        page = self.panel.page
        t = Strings(known_language(data[page.language]))
        return data[page.visit].tabs[self.panel.tab], self.panel.sent(data), t

    def _move_lesson(self, context: Context, now: Fields, t: Strings) -> Fields:
        """A step sets all that it names, and whatever else its view uses is as the tab opens."""
        number = context.place("lesson", len(self.lessons))
        steps = self.lessons[number].steps
        step = context.place("step", len(steps) + 1)
        tried = "try" in context.picked and step < len(steps)
        kept = context.kept(ToolState)
        kept.lesson = None if "close" in context.picked else (number, step, tried)
        if not tried:
            return {}
        named = self.wiring.accept(steps[step].version(t.language).fields)
        return self._in_use(self.panel.opening(t.language) | named, now) | named

    def _in_use(self, fields: Fields, now: Fields) -> Fields:
        """Keep only the fields that the resulting view shows."""
        used = self.panel.uses(now | fields)
        return {name: value for name, value in fields.items() if name in used}

    def frames(self, state: TabState, t: Strings) -> Update:
        """The parts around the result that depend on what the visitor has done."""
        lesson = ""
        if place := state.kept(ToolState).lesson:
            number, step, tried = place
            lesson = t.render("lesson", lessons=self.lessons, number=number, step=step, tried=tried)
        return {"lesson": lesson, "undo": self.wiring.undo.draw(state, t)}


def _take_filled(state: TabState) -> bool:
    kept = state.kept(ToolState)
    filled, kept.filled = kept.filled, False
    return filled
