"""What every tab has around its result: examples, a lesson, a link to share, and the code."""

import time
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import gradio as gr

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.ui import room, share
from nlpdemo.ui.course import Lesson
from nlpdemo.ui.examples import examples
from nlpdemo.ui.jobs import View
from nlpdemo.ui.page import TabState, Visit
from nlpdemo.ui.snippets import snippet
from nlpdemo.ui.strings import Strings
from nlpdemo.ui.wiring import UNQUEUED, Action, Context, Data, Wiring


class Tools:
    def __init__(self, wiring: Wiring, lessons: list[Lesson]) -> None:
        self.wiring, self.panel, self.lessons = wiring, wiring.panel, lessons
        for lesson in lessons:
            for step in lesson.steps:
                try:
                    self.panel.checked(step.fields)
                except InputError as error:
                    raise InputError("lesson_fields", name=lesson.file, cause=error) from None

        panel, page = self.panel, self.panel.page
        use = Action(self.use, "tools", draws=("dialog", "lesson"))
        wiring.on_select([panel.frame["heading"]], use)
        filled = gr.on(
            [panel.frame["example_row"].select, panel.frame["lesson"].select],
            self.fill,
            [page.visit, page.language],
            [panel.frame["lesson"], *panel.fields.values()],
            trigger_mode="multiple",
            **UNQUEUED,
        )
        # Run as a second step: the click may also end an edit, whose run must not come last.
        wiring.run_after(filled, lambda state: state.memory.pop("filled", False))

    def use(self, form: Any, context: Context) -> Iterator[View]:
        t, memory, tool = context.t, context.memory, context.picked.get("tool")
        if tool == "lesson":
            memory["lesson"] = None if memory.get("lesson") else (0, 0, False)
            yield {"lesson": self.lesson(context.state, t)}
            return
        form = self.wiring.as_shown(form, context)
        if tool == "share":
            self.wiring.check_shareable(form)
            page = limits.check_text(context.picked.get("page"), limits.LINK_CHARACTERS)
            shared = share.Shared(self.panel.tab, t.language, asdict(form))
            link = share.link(room.for_others(page), shared)
            shown = {"link": link, "picture": share.qr_code(link), "local": room.is_local(link)}
            yield {"dialog": t.render("share", opened=time.time(), **shown)}
        else:
            code = snippet(self.panel.tab, form)
            limits.check_count(len(code), limits.TOKENIZER_CHARACTERS, "code_too_long")
            yield {"dialog": t.render("code", opened=time.time(), code=code)}

    def fill(self, visit: Visit, language: str, event: gr.EventData) -> Data:
        """A click on an example, or in the lesson. Its fields then come back to run the tab."""
        state, panel = visit.tabs[self.panel.tab], self.panel
        context, t = Context(state, dict(event.picked)), Strings("zh" if language == "zh" else "en")
        if "example" in context.picked:
            known = examples(panel.tab)
            state.memory["filled"] = True
            return panel.components(
                panel.resets | known[context.place("example", len(known))].fields
            )
        number = context.place("lesson", len(self.lessons))
        steps = self.lessons[number].steps
        step = context.place("step", len(steps) + 1)
        tried = state.memory["filled"] = "try" in context.picked and step < len(steps)
        state.memory["lesson"] = None if "close" in context.picked else (number, step, tried)
        fields = panel.opening(t.language) | self.wiring.accept(steps[step].fields) if tried else {}
        return panel.components(fields | {"lesson": self.lesson(state, t)})

    def lesson(self, state: TabState, t: Strings) -> str:
        if not (place := state.memory.get("lesson")):
            return ""
        number, step, tried = place
        return t.render("lesson", lessons=self.lessons, number=number, step=step, tried=tried)
