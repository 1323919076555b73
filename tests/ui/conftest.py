import os
import shutil
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from nlpdemo.ui.shell import build, launch
from nlpdemo.ui.strings import Strings

expect.set_options(timeout=90_000)  # long enough for a model to load on a busy machine


@pytest.fixture(scope="session")
def url():
    demo = build()
    launch(demo, host="127.0.0.1", wait=False)
    yield demo.local_url
    demo.close()
    for thread in threading.enumerate():
        if thread.name == "warm-up":  # Python aborts if it exits while a thread is inside torch
            thread.join()


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        names = ("chromium", "chromium-browser", "google-chrome")
        path = next(filter(None, map(shutil.which, names)), playwright.chromium.executable_path)
        if not Path(path).exists():
            reason = "No Chromium: put one on PATH, or run `playwright install chromium`."
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
        yield playwright.chromium.launch(
            executable_path=path,
            args=["--disable-background-networking", "--enable-unsafe-swiftshader"],
        )


class Visitor:
    """Someone at the page, who finds a tab's parts by their names."""

    def __init__(self, page):
        self.page, self.tab = page, "tokens"

    def __getitem__(self, name):
        return self.page.locator(f"#{self.tab}-{name}")

    def open(self, tab):
        self.tab = tab
        button = self.page.locator(f"[role=tab][data-tab-id={tab}]")
        if not button.is_visible():  # on a phone, the last tabs are in a menu
            self.page.locator(".overflow-menu > button").click()
            button = self.page.locator(".overflow-dropdown").get_by_text(
                Strings("en")(f"{tab}.tab.label")
            )
        button.click()
        expect(self.page.locator(f"#tab-{tab} .card").first).to_be_visible()
        return self.settle()

    def settle(self):
        self.page.wait_for_timeout(500)
        expect(self.page.locator(".working")).to_have_count(0)
        return self

    def box(self, name):
        return self[name].locator("textarea, input").first

    def run(self, **fields):
        for name, text in fields.items():
            self.box(name).fill(text)
        self["run"].click()

    def click(self, text):
        self.page.locator(f"#tab-{self.tab}").get_by_text(text, exact=True).first.click()

    def upload(self, name, content, button="upload"):
        with self.page.expect_file_chooser() as chooser:
            self[button].click()
        data = content.encode() if isinstance(content, str) else content
        chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": data})

    def switch_to(self, language):
        self.page.locator("#language").get_by_text(language).click()


@pytest.fixture
def visit(browser, url):
    """Opens the page. Afterwards, no script may have failed and no other host been called."""
    contexts, problems = [], []

    def guard(route):
        problems.append(route.request.url)
        route.abort()

    def arrive(tab="tokens", locale="en-US", width=1280, scheme="light", at=url):
        contexts.append(
            browser.new_context(
                locale=locale, color_scheme=scheme, viewport={"width": width, "height": 720}
            )
        )
        page = contexts[-1].new_page()
        page.route(lambda address: not address.startswith(at), guard)
        page.on("pageerror", problems.append)
        page.goto(at)
        expect(page.locator("[data-tokenizer=bpe]")).to_be_visible()
        return Visitor(page).open(tab)

    yield arrive
    for context in contexts:
        context.close()
    assert problems == []
