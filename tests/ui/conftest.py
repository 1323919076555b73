import html
import os
import re
import threading
from types import SimpleNamespace

import gradio as gr
import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.browser import chromium
from nlpdemo.ui.classroom import lessons, share
from nlpdemo.ui.core.page import Page, TabState, Visit
from nlpdemo.ui.core.strings import Strings
from nlpdemo.ui.core.view import Context
from nlpdemo.ui.shell import TABS, build, build_tab, launch

expect.set_options(timeout=60_000)  # long enough for a model to load on a busy machine
STANDING = re.compile("/heartbeat/|/app_id")  # the requests that an idle page makes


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
        try:
            launched = chromium(playwright)
        except FileNotFoundError as reason:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(str(reason))
        yield launched


@pytest.fixture(scope="session")
def tools():
    with gr.Blocks(analytics_enabled=False):
        page, offered = Page("tokens"), lessons.read_all(TABS)
        return {name: build_tab(page, name, offered) for name in TABS}


@pytest.fixture(scope="session")
def wirings(tools):
    return {name: own.wiring for name, own in tools.items()}


@pytest.fixture(scope="session")
def draw(wirings):
    """What a tab ends up showing, by output, without a browser."""

    def final_view(tab, interface="en", state=None, picked=None, **values):
        wiring = wirings[tab]
        fields = wiring.panel.opening("en") | values
        context = Context(state or TabState(language=interface), picked or {}, fields)
        return {k: v for update in wiring.perform(wiring.run, context) for k, v in update.items()}

    return final_view


class Screen:
    """One visitor's tab, run by the page's own listeners but without a browser."""

    def __init__(self, tools, fields):
        self.tools, self.wiring, self.panel = tools, tools.wiring, tools.panel
        self.visit, self.outputs = Visit(self.panel.tab), {}
        self.state = self.visit.tabs[self.panel.tab]
        self.fields = self.panel.opening("en") | fields

    def data(self):
        page = self.panel.page
        return self.panel.components(self.fields) | {page.visit: self.visit, page.language: "en"}

    def take(self, *updates):
        parts = self.panel.frame | self.panel.outputs | {"notice": self.panel.notice}
        for update in updates:
            for own, named in ((self.outputs, parts), (self.fields, self.panel.fields)):
                own |= {name: update[part] for name, part in named.items() if part in update}
        return self

    def run(self, **fields):
        self.fields |= fields
        return self.take(*self.wiring._draw(self.wiring.run, self.data()))

    def click(self, **picked):
        return self.take(*self.wiring._draw(self.wiring.show, self.data(), picked=picked))

    def fill(self, **picked):
        """A click on an example, a lesson's button or a way back. The tab is not run."""
        return self.take(self.tools.fill(self.data(), SimpleNamespace(picked=picked)))

    def enter(self, view):
        self.fields[self.panel.switch] = view
        return self.take(self.tools.enter_view(self.data())).run()

    def tool(self, name):
        picked = {"tool": name, "page": "http://127.0.0.1/"}
        (view,) = self.tools.use(None, Context(self.state, picked, self.fields))
        return html.unescape(re.search('class="copied.*?>(.*?)</', view["dialog"], re.DOTALL)[1])

    def follow_link(self):
        """What someone else sees who opens the link."""
        shared = share.read(self.tool("share").split("?s=")[1])
        other = Screen(self.tools, self.wiring.accept(shared.fields))
        other.state.picked = shared.place
        return other.take(*self.wiring.refresh(other.data()))

    def lacks(self, phrases):
        """Those that are not in the results, however the page spaces them."""
        markup = "".join(x for x in self.results.values() if isinstance(x, str))
        text = "".join(html.unescape(re.sub("<[^>]*>", "", markup)).split())
        return [phrase for phrase in phrases if "".join(phrase.split()) not in text]

    @property
    def results(self):
        return {name: self.outputs.get(name) or "" for name in self.panel.outputs}


@pytest.fixture(scope="session")
def screen(tools):
    return lambda tab, **fields: Screen(tools[tab], fields)


class Visitor:
    """Someone at the page, who finds a tab's parts by their names."""

    def __init__(self, page):
        self.page, self.tab, self.pending = page, "tokens", set()
        page.on("request", lambda sent: STANDING.search(sent.url) or self.pending.add(sent))
        for ending in ("requestfinished", "requestfailed"):
            page.on(ending, lambda sent: self.pending.discard(sent))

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
        """Until the page has had no request under way for a moment.

        Gradio now and then leaves an idle stream open, so seconds with no progress bar count too.
        """
        quiet = idle = 0
        for _ in range(900):
            self.page.wait_for_timeout(100)
            quiet = 0 if self.pending else quiet + 1
            idle = 0 if self.page.locator(".working").count() else idle + 1
            if quiet == 4 or idle == 40:
                return self
        raise TimeoutError(self.pending)

    def unfold(self, name="options"):
        """Gradio fills in a fold's fields a frame after it shows them, over anything typed."""
        self[name].click()
        return self.settle()

    def box(self, name):
        return self[name].locator("textarea, input").first

    def run(self, **fields):
        for name, text in fields.items():
            self.box(name).fill(text)
        self["run"].click()

    def click(self, text):
        found = self.page.locator(f"#tab-{self.tab}").get_by_text(text, exact=True)
        found.filter(visible=True).first.click()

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

    def arrive(tab="tokens", locale="en-US", width=1280, scheme="light", at=url, enter=None):
        contexts.append(
            browser.new_context(
                locale=locale, color_scheme=scheme, viewport={"width": width, "height": 720}
            )
        )
        page = contexts[-1].new_page()
        # Gradio would compress all its scripts anew for each visit.
        page.set_extra_http_headers({"Accept-Encoding": "identity"})
        # A pattern is matched by Playwright's driver. A function would be called for each request.
        page.route(re.compile(f"^(?!{re.escape(url if '?' in at else at)})"), guard)
        page.on("pageerror", problems.append)
        visitor = Visitor(page)
        page.goto(at)
        if enter:
            enter(page)
        expect(page.locator(".card:visible").first).to_be_visible()
        visitor.tab = tab
        return visitor.settle() if "?" in at else visitor.settle().open(tab)

    yield arrive
    for context in contexts:
        context.close()
    assert problems == []
