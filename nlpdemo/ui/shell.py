"""Builds the page from its tabs, and serves it."""

import importlib
import os

import gradio as gr
from starlette.middleware import Middleware

from nlpdemo import limits, settings
from nlpdemo.models import store
from nlpdemo.ui import endpoints, warm_up
from nlpdemo.ui.classroom import lessons, room
from nlpdemo.ui.classroom.tools import Tools
from nlpdemo.ui.core import chapters, process, theme
from nlpdemo.ui.core.inbox import Inbox
from nlpdemo.ui.core.page import Page
from nlpdemo.ui.core.panel import Panel, scripts
from nlpdemo.ui.core.strings import Strings
from nlpdemo.ui.page_load import PageLoad

# The page in reading order. Each tab is the folder of that name in tabs/.
CHAPTERS = {
    "words": ["tokens", "tfidf", "vectors", "senses"],
    "classifying": ["sentiment", "train", "networks"],
    "structure": ["entities", "grammar"],
    "generating": ["generation", "attention", "translation"],
    "reading": ["questions", "summaries"],
}
TABS = [tab for tabs in CHAPTERS.values() for tab in tabs]

# For a file that an HTTP client has had Gradio fetch. Uploads go sooner: see inbox.py.
CACHE_EXPIRES = (300, 600)  # every so many seconds, those older than so many

# Left alone, Gradio makes a table of all its past events after each one.
_NO_STATISTICS = {"GRADIO_ANALYTICS_CACHE_FREQUENCY": "1000000", "GRADIO_ANALYTICS_MAX_EVENTS": "1"}


def build() -> gr.Blocks:
    store.check_settings()
    settings.training_seconds()
    all_lessons = lessons.read_all(TABS)
    os.environ.update(_NO_STATISTICS | dict(os.environ))
    with gr.Blocks(
        title="nlpdemo", analytics_enabled=False, fill_width=True, delete_cache=CACHE_EXPIRES
    ) as demo:
        demo.queue(max_size=limits.JOBS)  # quick while the page is still empty
        page = Page(first_tab=TABS[0])
        with gr.Row(elem_id="header"):
            page.add_html("header", js_on_load=scripts("page"), elem_id="brand")
            page.language.render()
        page_load = PageLoad(page)
        with gr.Tabs(elem_id="tabs") as tabs:
            tools = {name: build_tab(page, name, all_lessons) for name in TABS}
        styles = [chapters.css(CHAPTERS), *(own.panel.visibility.css() for own in tools.values())]
        gr.HTML(f"<style>{''.join(styles)}</style>", visible="hidden")
        page_load.wire(demo, tabs, tools)
        endpoints.register()
    blocks: gr.Blocks = demo
    return blocks


def launch(
    demo: gr.Blocks,
    host: str | None = None,
    port: int | None = None,
    wait: bool = True,
    for_room: bool = False,
) -> None:
    process.tune()
    password = settings.password()
    demo.launch(
        server_name=host or ("0.0.0.0" if for_room else settings.host()),
        server_port=port,
        auth=room.door(password) if password else None,
        auth_message="<br>".join(Strings(x)("common.sign_in") for x in ("en", "zh")),
        theme=theme.THEME,
        css=theme.css(),
        head=theme.head(),
        footer_links=[],
        run_history=False,
        ssr_mode=False,
        share=False,
        max_threads=2 * limits.JOBS,  # each job holds one, and some are left to say "busy"
        max_file_size=limits.UPLOAD_BYTES,
        app_kwargs={"middleware": [Middleware(Inbox)]},
        prevent_thread_lock=True,
    )
    if for_room:
        room.announce(demo.server_port, locked=bool(password))
    warm_up.start()
    if wait:
        demo.block_thread()


def build_tab(page: Page, name: str, offered: list[lessons.Lesson]) -> Tools:
    with page.add(gr.Tab, f"{name}.tab", id=name, elem_id=f"tab-{name}") as tab:
        panel = Panel(page, name)
        panel.heading()
        wiring = importlib.import_module(f"nlpdemo.ui.tabs.{name}").build(panel)
    panel.hide_unused(tab)
    wiring.refresh_on(tab)
    return Tools(wiring, [lesson for lesson in offered if lesson.tab == name])
