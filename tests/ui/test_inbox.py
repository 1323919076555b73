"""An upload cannot be fetched, and is on the disk only until it has been read."""

import re
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from secrets import token_hex
from urllib.parse import urlsplit

import httpx
import pytest
from gradio.utils import get_upload_folder
from playwright.sync_api import expect

from nlpdemo import limits
from nlpdemo.ui.core import inbox


@pytest.fixture
def mark():
    """Something for a test's files to begin with, by which they are found on the disk."""
    return token_hex(8)


def on_disk(mark):
    found = []
    for file in Path(get_upload_folder()).rglob("*"):
        with suppress(OSError), file.open("rb") as opened:  # a folder, or gone meanwhile
            found += [file] if mark.encode() in opened.read(100) else []
    return found


def gone(mark):
    deadline = time.monotonic() + 30
    while on_disk(mark) and time.monotonic() < deadline:
        time.sleep(0.05)
    return not on_disk(mark)


def upload(url, content):
    return httpx.post(f"{url}gradio_api/upload", files={"files": ("作业.txt", content.encode())})


def test_an_unread_upload_cannot_be_fetched_and_expires(url, mark, monkeypatch):
    (path,) = upload(url, mark).json()
    assert on_disk(mark) == [Path(path)]
    for route in ("file=", "file/"):
        assert httpx.get(f"{url}gradio_api/{route}{path}").status_code == 403
    inbox.take(path).cleanup()
    monkeypatch.setattr(inbox, "UNREAD_SECONDS", 0)
    assert upload(url, mark).status_code == 200 and gone(mark)


def test_visitors_who_upload_the_same_file_at_once_each_have_their_own(url, mark):
    with ThreadPoolExecutor(8) as pool:
        paths = list(pool.map(lambda _: upload(url, mark).json()[0], range(8)))
    for path in paths:
        assert Path(path).name == "作业.txt" and Path(path).read_text() == mark
        inbox.take(path).cleanup()
    assert on_disk(mark) == []


@pytest.mark.parametrize("over", [1, 2 * inbox.FORM_BYTES])
def test_too_large_an_upload_leaves_nothing(url, mark, over):
    assert upload(url, mark.ljust(limits.UPLOAD_BYTES + over)).status_code == 413
    assert on_disk(mark) == []


def test_an_upload_that_is_cut_off_leaves_nothing(url, mark):
    address = urlsplit(url)
    with socket.create_connection((address.hostname, address.port)) as connection:
        connection.sendall(
            b"POST /gradio_api/upload HTTP/1.1\r\nHost: localhost\r\nContent-Length: 900000\r\n"
            b"Content-Type: multipart/form-data; boundary=b\r\n\r\n--b\r\n"
            b'Content-Disposition: form-data; name="files"; filename="a.txt"\r\n\r\n'
            + mark.ljust(100_000).encode()
        )
        httpx.get(f"{url}gradio_api/app_id")  # the server has had a turn at it
    assert gone(mark)


def test_each_button_deletes_its_upload_whether_or_not_it_could_be_read(visit, mark):
    visitor = visit()
    table = "text,label\n" + "".join(f"{mark} good {i},a\nso bad {i},b\n" for i in range(20))
    buttons = [("tfidf", "upload"), ("sentiment", "upload")]
    for tab, button in [*buttons, *(("train", name) for name in ("label", "load", "upload"))]:
        visitor.open(tab)
        for name, content in (("broken.xlsx", f"PK\x03\x04{mark}"), ("fine.csv", table)):
            with visitor.page.expect_response("**/upload*") as reply:
                visitor.upload(name, content, button)
            visitor.settle()
            assert reply.value.ok and gone(mark), (tab, button, name)
    expect(visitor.open("tfidf").box("documents")).to_have_value(re.compile(f"{mark} good 0"))
