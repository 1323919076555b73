"""Builds the page from its tabs, and serves it."""

import os
import sys
from typing import Any

import gradio as gr

from nlpdemo import limits, settings
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.ui import course, endpoints, room, share, theme, warm_up
from nlpdemo.ui.page import INTERNAL, Page, Visit
from nlpdemo.ui.panel import Panel, script
from nlpdemo.ui.strings import Strings
from nlpdemo.ui.tabs import (
    attention,
    entities,
    generation,
    grammar,
    sentiment,
    tfidf,
    tokens,
    train,
    vectors,
)
from nlpdemo.ui.tools import Tools
from nlpdemo.ui.wiring import Data

TABS = {
    "tokens": tokens.build,
    "tfidf": tfidf.build,
    "vectors": vectors.build,
    "sentiment": sentiment.build,
    "entities": entities.build,
    "generation": generation.build,
    "grammar": grammar.build,
    "attention": attention.build,
    "train": train.build,
}

UPLOADS_EXPIRE = (300, 600)  # every so many seconds, those older than so many

# Left alone, Gradio makes a table of all its past events after each one.
_NO_STATISTICS = {"GRADIO_ANALYTICS_CACHE_FREQUENCY": "1000000", "GRADIO_ANALYTICS_MAX_EVENTS": "1"}
_BROWSER_LANGUAGE = "() => [null, navigator.language.toLowerCase().startsWith('zh') ? 'zh' : 'en']"
_MARK_LANGUAGE = "(language) => { document.documentElement.lang = language; }"


def build() -> gr.Blocks:
    store.check_settings()
    settings.training_seconds()
    lessons = course.lessons(TABS)
    os.environ.update(_NO_STATISTICS | dict(os.environ))
    with gr.Blocks(
        title="nlpdemo", analytics_enabled=False, fill_width=True, delete_cache=UPLOADS_EXPIRE
    ) as demo:
        page = Page(first_tab=next(iter(TABS)))
        with gr.Row(elem_id="header"):
            page.add_html("header", js_on_load=script("page"), elem_id="brand")
            page.language.render()
        notice = gr.HTML(elem_id="link-notice", elem_classes="output")
        with gr.Tabs(elem_id="tabs") as tabs:
            tools = {name: _tab(page, name, lessons) for name in TABS}
        _wire_page(demo, page, tabs, notice, tools)
        endpoints.register()
    blocks: gr.Blocks = demo.queue(max_size=limits.JOBS)
    return blocks


def launch(
    demo: gr.Blocks,
    host: str | None = None,
    port: int | None = None,
    wait: bool = True,
    for_room: bool = False,
) -> None:
    # A visitor's long computation otherwise holds up the server for 5 ms at each of its steps.
    sys.setswitchinterval(0.001)
    password = settings.password()
    demo.launch(
        server_name=host or ("0.0.0.0" if for_room else settings.host()),
        server_port=port,
        auth=room.door(password) if password else None,
        auth_message="<br>".join(Strings(x)("common.sign_in") for x in ("en", "zh")),
        theme=theme.THEME,
        css=theme.css(),
        footer_links=[],
        run_history=False,
        ssr_mode=False,
        share=False,
        max_threads=2 * limits.JOBS,  # each job holds one, and some are left to say "busy"
        max_file_size=limits.UPLOAD_BYTES,
        prevent_thread_lock=True,
    )
    if for_room:
        room.announce(demo.server_port, locked=bool(password))
    warm_up.start()
    if wait:
        demo.block_thread()


def _tab(page: Page, name: str, lessons: list[course.Lesson]) -> Tools:
    with page.add(gr.Tab, f"{name}.tab", id=name, elem_id=f"tab-{name}") as tab:
        panel = Panel(page, name)
        panel.heading()
        wiring = TABS[name](panel)
    wiring.refresh_on(tab)
    return Tools(wiring, [lesson for lesson in lessons if lesson.tab == name])


def _wire_page(
    demo: gr.Blocks, page: Page, tabs: Any, notice: Any, tools: dict[str, Tools]
) -> None:
    """Arriving, and changing language. Each draws only the open tab, by changing its `drawn_in`."""
    worded_in = gr.State("en")
    drawn_in = {name: own.wiring.drawn_in for name, own in tools.items()}

    def opened(parameter: str) -> tuple[share.Shared, Data]:
        shared = share.read(parameter)
        if shared.tab not in tools:
            raise InputError("newer_link")
        panel = tools[shared.tab].panel
        return shared, panel.components(panel.checked(shared.fields))

    def arrive(visit: Visit, language: str, request: gr.Request) -> Data:
        language, values = "zh" if language == "zh" else "en", Data()
        if parameter := request.query_params.get(share.PARAMETER):
            try:
                shared, values = opened(parameter)
                language, visit.open_tab = shared.language, shared.tab
                values[tabs] = gr.Tabs(selected=shared.tab)
            except InputError as error:
                message = Strings(language)("common.bad_link", cause=error.message(language))
                values[notice] = Strings(language).render("notice", message=message, calm=False)
        for panel in (own.panel for own in tools.values()):
            values = panel.components(panel.opening(language)) | values
        return values | {page.language: language} | switch(visit, language)

    def switch(visit: Visit, language: str) -> Data:
        """A fresh value each time, so that the tab always notices."""
        visit.switches += 1
        return {worded_in: language, drawn_in[visit.open_tab]: visit.switches}

    def reword(visit: Visit, language: str) -> Data:
        t = Strings(language)
        return page.reword(t) | {
            own.panel.frame["lesson"]: own.lesson(visit.tabs[name], t)
            for name, own in tools.items()
        }

    fields = [field for own in tools.values() for field in own.panel.fields.values()]
    lessons = [own.panel.frame["lesson"] for own in tools.values()]
    signals, inputs = [worded_in, *drawn_in.values()], [page.visit, page.language]
    options: dict[str, Any] = INTERNAL | {"concurrency_limit": None}
    outputs = [page.language, tabs, notice, *signals, *fields]
    demo.load(arrive, inputs, outputs, js=_BROWSER_LANGUAGE, **options)
    page.language.input(switch, inputs, signals, trigger_mode="always_last", **options)
    worded_in.change(reword, [page.visit, worded_in], [*page.wording, *lessons], **options)
    page.language.change(None, page.language, js=_MARK_LANGUAGE, **INTERNAL)
