"""Builds the page from its tabs, and serves it."""

from typing import Any

import gradio as gr

from nlpdemo import limits, settings
from nlpdemo.models import store
from nlpdemo.ui import endpoints, theme, warm_up
from nlpdemo.ui.page import INTERNAL, Page
from nlpdemo.ui.panel import Panel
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
from nlpdemo.ui.wiring import Wiring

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

UPLOADS_EXPIRE = (
    300,
    600,
)  # every so many seconds, those older than so many. They are read at once

_BROWSER_LANGUAGE = "() => navigator.language.toLowerCase().startsWith('zh') ? 'zh' : 'en'"
_MARK_LANGUAGE = "(language) => { document.documentElement.lang = language; return language; }"


def build() -> gr.Blocks:
    store.check_settings()
    settings.training_seconds()
    with gr.Blocks(
        title="nlpdemo", analytics_enabled=False, fill_width=True, delete_cache=UPLOADS_EXPIRE
    ) as demo:
        page = Page(first_tab=next(iter(TABS)))
        with gr.Row(elem_id="header"):
            page.add_worded(gr.HTML, lambda t: {"value": t.render("header")})
            page.language.render()
        with gr.Tabs(elem_id="tabs"):
            wirings = [_tab(page, name) for name in TABS]
        _wire_language(demo, page, wirings)
        endpoints.register()
    blocks: gr.Blocks = demo.queue(max_size=200)
    return blocks


def launch(
    demo: gr.Blocks, host: str | None = None, port: int | None = None, wait: bool = True
) -> None:
    demo.launch(
        server_name=host or settings.host(),
        server_port=port,
        theme=theme.THEME,
        css=theme.css(),
        footer_links=[],
        run_history=False,
        ssr_mode=False,
        share=False,
        max_threads=128,  # each visitor whose job is running or waiting holds one
        max_file_size=limits.UPLOAD_BYTES,
        prevent_thread_lock=True,
    )
    warm_up.start()
    if wait:
        demo.block_thread()


def _tab(page: Page, name: str) -> Wiring:
    with page.add(gr.Tab, f"{name}.tab", id=name, elem_id=f"tab-{name}") as tab:
        panel = Panel(page, name)
        panel.text("intro")
        wiring = TABS[name](panel)
    wiring.refresh_on(tab)
    return wiring


def _wire_language(demo: gr.Blocks, page: Page, wirings: list[Wiring]) -> None:
    def arrive(language: str) -> dict[Any, Any]:
        values = {k: v for wiring in wirings for k, v in wiring.opening_values(language).items()}
        updates = page.reword(language)
        for component, value in values.items():
            updates[component] |= {"value": value}
        return updates | {page.language: language}

    worded = list(page.wording)
    options: dict[str, Any] = INTERNAL | {"concurrency_limit": None}
    arrived = demo.load(
        arrive, page.language, [page.language, *worded], js=_BROWSER_LANGUAGE, **options
    )
    switched = page.language.input(
        page.reword, page.language, worded, trigger_mode="always_last", **options
    )
    for event in (arrived, switched):
        event.then(None, page.language, js=_MARK_LANGUAGE, **INTERNAL)
        for wiring in wirings:
            wiring.refresh_after(event)
