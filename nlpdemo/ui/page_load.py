"""Opening the page, in either language, from a link or after a lost connection, and rewording it.

The page is built in English, with its examples in place. So most visitors' first request draws the
first tab, and only the other cases need the slow step of rewriting every component.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import gradio as gr

from nlpdemo.errors import InputError
from nlpdemo.ui.classroom import share
from nlpdemo.ui.classroom.tools import Tools
from nlpdemo.ui.core import recovery
from nlpdemo.ui.core.page import INTERNAL, Page, TabState, Visit
from nlpdemo.ui.core.strings import Strings, known_language
from nlpdemo.ui.core.wiring import Data

_LANGUAGE = "(navigator.language.toLowerCase().startsWith('zh') ? 'zh' : 'en')"
_LINKED = f"new URLSearchParams(location.search).get('{share.PARAMETER}')"
_FILLED = f"Boolean({_LINKED} || {recovery.KEPT})"
_UNUSUAL = f"() => ({_LANGUAGE} === 'zh' || {_FILLED} ? {_LANGUAGE} : '')"
_GREETING = f"() => [null, {_LANGUAGE}, {_FILLED}, {recovery.VISIT}]"
_ARRIVING = f"(visit, language) => [visit, language, {recovery.KEPT}]"
_MARK_LANGUAGE = "(language) => { document.documentElement.lang = language; }"


class PageLoad:
    def __init__(self, page: Page) -> None:
        self.page, self.recovery = page, recovery.Recovery(page)
        self.notice = gr.HTML(elem_id="link-notice", elem_classes="output")
        # The browser's language, set only if the page as it was built will not do.
        self.unusual = gr.Textbox("", visible="hidden")
        # These only stand for values that a listener's JavaScript gives.
        self.filled, self.secret = gr.Checkbox(visible=False), gr.Textbox(visible=False)
        self.kept = gr.Textbox(visible=False)

    def wire(self, demo: gr.Blocks, tabs: Any, tools: dict[str, Tools]) -> None:
        page, self.tabs, self.tools = self.page, tabs, tools
        options: dict[str, Any] = INTERNAL | {"concurrency_limit": None}
        first = tools[page.visit.value.open_tab].wiring
        greeting = first.options(first.show)
        greeting["inputs"] = [page.visit, page.language, self.filled, self.secret]
        demo.load(self.greet, js=_GREETING, **greeting)
        demo.load(None, None, self.unusual, js=_UNUSUAL, **INTERNAL)

        self.recovery.watch(demo, [own.panel for own in tools.values()])
        worded = list(self.reword(Visit(""), "en"))
        fields = [field for own in tools.values() for field in own.panel.fields.values()]
        arrived = self.unusual.change(
            self.arrive,
            [page.visit, self.unusual, self.kept],
            list(dict.fromkeys([page.language, tabs, self.notice, *worded, *fields])),
            js=_ARRIVING,
            **options,
        )
        self.recovery.resume_after(arrived)
        switched = page.language.input(
            self.reword, [page.visit, page.language], worded, trigger_mode="always_last", **options
        )
        for event in (arrived, switched):
            event.then(None, page.language, js=_MARK_LANGUAGE, **INTERNAL)
            for own in tools.values():
                own.wiring.refresh_after(event)

    def greet(self, visit: Visit, language: str, filled: bool, secret: str) -> Iterator[Data]:
        """`filled` says that `arrive` is about to put other values in the fields."""
        self.recovery.visits[secret] = visit
        wiring = self.tools[self.page.visit.value.open_tab].wiring
        if filled:
            yield wiring.no_change()
        else:
            values = wiring.panel.components(wiring.panel.opening(known_language(language)))
            yield from wiring.refresh(
                values | {self.page.visit: visit, self.page.language: language}
            )

    def arrive(self, visit: Visit, language: str, kept: str | None, request: gr.Request) -> Data:
        language, given, notice = known_language(language), Data(), ""
        for name in visit.tabs.keys() - {self.page.visit.value.open_tab}:
            visit.tabs.pop(name)  # opened in the moment before, and drawn from other inputs
        tab = None
        if kept:
            found = self.recovery.recover(visit, kept)
            given, tab = found.values, found.tab
            t = Strings(language := given.pop(self.page.language, language))
            message = t(f"common.connection.{'back' if found.remembered else 'restarted'}")
            notice = t.render("notice", message=message, calm=True)
        elif parameter := request.query_params.get(share.PARAMETER):
            try:
                shared = share.read(parameter)
                given = self._open_link(visit, shared)
                language, tab = shared.language, shared.tab
            except InputError as error:
                message = Strings(language)("common.bad_link", cause=error.message(language))
                notice = Strings(language).render("notice", message=message, calm=False)
        as_built = language == "en" and not kept
        updates = defaultdict[Any, Any](gr.update, {} if as_built else self.reword(visit, language))
        updates[self.notice] = notice
        if tab in self.tools:
            visit.open_tab, updates[self.tabs] = tab, gr.Tabs(selected=tab)
        for panel in (own.panel for own in self.tools.values()):
            built, wanted = panel.opening("en"), panel.opening(language)
            given = panel.components({k: v for k, v in wanted.items() if v != built[k]}) | given
        for field, value in given.items():
            updates[field] |= {"value": value}
        return dict(updates) | {self.page.language: language}

    def _open_link(self, visit: Visit, shared: share.Shared) -> Data:
        if shared.tab not in self.tools:
            raise InputError("newer_link")
        wiring = self.tools[shared.tab].wiring
        fields = wiring.panel.components(wiring.accept(shared.fields))
        visit.tabs[shared.tab] = TabState(picked=shared.place)
        return fields

    def reword(self, visit: Visit, language: str) -> Data:
        t = Strings(language)
        updates = self.page.reword(t)
        for name, own in self.tools.items():
            updates |= own.panel.components(own.frames(visit.tabs[name], t))
        return updates
