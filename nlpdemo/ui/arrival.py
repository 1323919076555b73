"""Opening the page, in either language or from a link, and changing its language.

The page is built in English, with its examples in place. So most visitors' first request draws the
first tab, and only a link or another language needs the slow step of rewriting every component.
"""

from collections.abc import Iterator
from typing import Any

import gradio as gr

from nlpdemo.errors import InputError
from nlpdemo.ui import share
from nlpdemo.ui.page import INTERNAL, Page, Visit
from nlpdemo.ui.strings import Strings
from nlpdemo.ui.tools import Tools
from nlpdemo.ui.wiring import Data

_LANGUAGE = "(navigator.language.toLowerCase().startsWith('zh') ? 'zh' : 'en')"
_LINKED = f"new URLSearchParams(location.search).get('{share.PARAMETER}')"
_UNUSUAL = f"() => ({_LANGUAGE} === 'zh' || {_LINKED} ? {_LANGUAGE} : '')"
_MARK_LANGUAGE = "(language) => { document.documentElement.lang = language; }"


class Arrival:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.notice = gr.HTML(elem_id="link-notice", elem_classes="output")
        # The browser's language, set only if the page as it was built will not do.
        self.unusual = gr.Textbox("", visible="hidden")

    def wire(self, demo: gr.Blocks, tabs: Any, tools: dict[str, Tools]) -> None:
        page, self.tabs, self.tools = self.page, tabs, tools
        options: dict[str, Any] = INTERNAL | {"concurrency_limit": None}
        first = tools[page.visit.value.open_tab].wiring
        greeting = first.options(first.show)
        greeting["inputs"] = [page.visit, page.language]
        demo.load(self.greet, js=f"() => [null, {_LANGUAGE}]", **greeting)
        demo.load(None, None, self.unusual, js=_UNUSUAL, **INTERNAL)

        worded = [*page.wording, *(own.panel.frame["lesson"] for own in tools.values())]
        fields = [field for own in tools.values() for field in own.panel.fields.values()]
        arrived = self.unusual.change(
            self.arrive,
            [page.visit, self.unusual],
            list(dict.fromkeys([page.language, tabs, self.notice, *worded, *fields])),
            **options,
        )
        switched = page.language.input(
            self.reword, [page.visit, page.language], worded, trigger_mode="always_last", **options
        )
        for event in (arrived, switched):
            event.then(None, page.language, js=_MARK_LANGUAGE, **INTERNAL)
            for own in tools.values():
                own.wiring.refresh_after(event)

    def greet(self, visit: Visit, language: str, request: gr.Request) -> Iterator[Data]:
        wiring = self.tools[self.page.visit.value.open_tab].wiring
        if request.query_params.get(share.PARAMETER):
            yield wiring.no_change()
        else:
            values = wiring.panel.components(wiring.panel.opening(_known(language)))
            yield from wiring.refresh(
                values | {self.page.visit: visit, self.page.language: language}
            )

    def arrive(self, visit: Visit, language: str, request: gr.Request) -> Data:
        language, given, updates = _known(language), Data(), Data()
        if parameter := request.query_params.get(share.PARAMETER):
            try:
                shared = share.read(parameter)
                if shared.tab not in self.tools:
                    raise InputError("newer_link")
                wiring = self.tools[shared.tab].wiring
                given = wiring.panel.components(wiring.accept(shared.fields))
                language, visit.open_tab = shared.language, shared.tab
                updates[self.tabs] = gr.Tabs(selected=shared.tab)
            except InputError as error:
                message = Strings(language)("common.bad_link", cause=error.message(language))
                updates[self.notice] = Strings(language).render(
                    "notice", message=message, calm=False
                )
        for name in visit.tabs.keys() - {self.page.visit.value.open_tab}:
            visit.tabs.pop(name)  # opened in the moment before, and drawn from other inputs
        updates |= self.reword(visit, language)
        for panel in (own.panel for own in self.tools.values()):
            built, wanted = panel.opening("en"), panel.opening(language)
            given = panel.components({k: v for k, v in wanted.items() if v != built[k]}) | given
        for field, value in given.items():
            updates[field] |= {"value": value}
        return updates | {self.page.language: language}

    def reword(self, visit: Visit, language: str) -> Data:
        t = Strings(language)
        lessons = {
            own.panel.frame["lesson"]: own.lesson(visit.tabs[name], t)
            for name, own in self.tools.items()
        }
        return self.page.reword(t) | lessons


def _known(language: str) -> str:
    return "zh" if language == "zh" else "en"
