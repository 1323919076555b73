"""In the browser: a server that stops, restarts or cannot be reached."""

import socket
import threading
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from nlpdemo.runtime import progress
from nlpdemo.topics.generation import decoding
from nlpdemo.ui import shell, warm_up


class Network:
    """Passes a loopback port's connections on to a server, until it is cut."""

    def __init__(self):
        self.listener, self.open, self.server = socket.create_server(("127.0.0.1", 0)), [], None
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}/"
        threading.Thread(target=self._accept, daemon=True).start()

    def lead_to(self, url):
        self.server = ("127.0.0.1", urlsplit(url).port)

    def cut(self):
        self.server = None
        while self.open:
            with suppress(OSError), self.open.pop() as end:
                end.shutdown(socket.SHUT_RDWR)

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self.listener.accept()
                try:
                    far = socket.create_connection(self.server)
                except (OSError, TypeError):
                    near.close()
                    continue
                self.open += [near, far]
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._pass_on, args=ends, daemon=True).start()

    def _pass_on(self, source, target):
        with suppress(OSError):
            while data := source.recv(65536):
                target.sendall(data)
        with suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def network():
    network = Network()
    yield network
    network.cut()
    network.listener.close()


@pytest.fixture
def serving(network, monkeypatch):
    """A server of its own, at the far end of the network for as long as it runs."""
    monkeypatch.setattr(warm_up, "start", lambda: None)

    @contextmanager
    def serve():
        shell.launch(demo := shell.build(), host="127.0.0.1", wait=False)
        network.lead_to(demo.local_url)
        try:
            yield
        finally:
            network.cut()
            demo.close()

    return serve


def sign_in(page):
    page.locator("input[type=text]").fill("ann")
    page.locator("input[type=password]").fill("sesame")
    page.locator("input[type=password]").press("Enter")


def test_after_a_restart_the_page_asks_to_sign_in_and_keeps_what_was_typed(
    visit, network, serving, monkeypatch
):
    monkeypatch.setenv("NLPDEMO_PASSWORD", "sesame")
    with serving():
        visitor = visit("vectors", at=network.url, enter=sign_in)
        banner = visitor.page.locator("#connection")
        visitor.click("Train your own")
        visitor.settle().run(corpus="I love NLP")
        visitor.settle().open("tfidf").switch_to("中文")
        expect(visitor["map"]).to_contain_text("文档")
        expect(banner).to_be_hidden()
    with serving():
        visitor.run(documents="red apples\ngreen pears")
        expect(banner.get_by_text("请重新登录")).to_be_visible()
        expect(visitor["map"]).to_be_hidden()
        visitor.box("query").fill("pears")
        banner.get_by_role("button").click()
        sign_in(visitor.page)
        expect(visitor["hits"]).to_contain_text("green pears")
        expect(visitor.page.locator("#link-notice")).to_contain_text("已不在服务器上")
        expect(banner).to_be_hidden()
        expect(visitor.settle().open("vectors").box("corpus")).to_have_value("I love NLP")


def test_an_idle_page_shows_that_its_server_has_gone_and_goes_on_with_the_next(
    visit, network, serving, url
):
    with serving():
        visitor = visit("tfidf", at=network.url)
        visitor.page.get_by_text("Projector").click()
        visitor["search"].scroll_into_view_if_needed()
    expect(visitor.page.get_by_text("connection to the server is lost")).to_be_in_viewport()
    expect(visitor["map"]).to_be_visible()  # it still belongs to the input
    visitor.run(documents="red apples")
    expect(visitor["map"]).to_be_hidden()
    visitor.box("documents").fill("red apples\ngreen pears")
    network.lead_to(url)
    expect(visitor["map"]).to_contain_text("pears")
    expect(visitor["map"]).to_be_visible()
    expect(visitor.page.locator("html")).to_have_attribute("data-projector", "")


def test_a_network_that_drops_in_mid_stream_shows_and_loses_nothing(
    visit, network, url, monkeypatch
):
    network.lead_to(url)
    visitor, stream = visit("train", locale="zh-CN", at=network.url), decoding.stream
    visitor["example-row"].locator("button").nth(2).click()
    expect(visitor["runs"]).to_contain_text("#2")

    def never_ending(*request):
        *_, story = stream(*request)
        while True:
            yield story
            progress.report(progress.Progress("writing"))
            time.sleep(0.02)

    visitor.settle().open("generation")
    with monkeypatch.context() as patch:
        patch.setattr(decoding, "stream", never_ending)
        visitor.run(prompt="早餐很好")
        expect(visitor["story"]).to_contain_text("早餐很好")
        expect(visitor["stop"]).to_be_visible()
        network.cut()
        expect(visitor.page.get_by_text("与服务器的连接已断开")).to_be_visible()
        expect(visitor.page.get_by_text("Connection Lost")).to_be_hidden()
        expect(visitor["stop"]).to_be_hidden()
    network.lead_to(url)
    expect(visitor.page.locator("#link-notice")).to_contain_text("现已恢复")
    expect(visitor["story"]).to_contain_text("早餐很好")
    expect(visitor.box("prompt")).to_have_value("早餐很好")
    expect(visitor.settle().open("train")["runs"]).to_contain_text("#2")
