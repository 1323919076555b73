import asyncio
import errno
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from benchmarks.load import CITIES
from benchmarks.visitor import Visitor
from nlpdemo import api, limits
from nlpdemo.errors import InputError
from nlpdemo.runtime import progress
from nlpdemo.ui.core import cache
from nlpdemo.ui.core.jobs import Job, Lane, off_turn, paced


def endless(ended):
    try:
        yield {"text": "begun"}
        for _ in progress.track(range(10**12), "reading"):
            time.sleep(0.01)
    finally:
        ended.set()


def test_a_job_that_must_wait_says_so_and_runs_in_its_turn():
    lane = Lane(0)
    job = Job(lambda: iter([{"text": "done"}]), lane)
    views = job.updates()
    assert (next(views), job.progress.stage) == ({}, "waiting")
    lane.turns.release()
    assert {"text": "done"} in list(views)


def test_stopping_a_job_ends_its_work():
    ended = threading.Event()
    job = Job(lambda: endless(ended), Lane(1))
    views = job.updates()
    assert next(view for view in views if view) == {"text": "begun"}
    job.stop()
    assert not any(views) and ended.wait(30)


def test_a_full_lane_is_busy_at_once_and_has_room_again_when_one_leaves(monkeypatch):
    monkeypatch.setattr(limits, "WAITING", 1)
    lane = Lane(0)
    waiting = Job(lambda: iter([]), lane)
    with pytest.raises(InputError, match="busy"):
        Job(lambda: iter([]), lane, replaces=waiting)
    assert not waiting.stopped
    waiting.stop()
    assert lane.places.acquire(timeout=30)


def test_a_job_that_only_waits_lends_its_turn():
    lane, other_ran = Lane(1), threading.Event()

    def waiting():
        with off_turn():
            Job(lambda: other_ran.set() or iter([]), lane)
            yield {"lent": other_ran.wait(30)}

    assert {"lent": True} in list(Job(waiting, lane).updates())


def test_pacing_always_ends_with_the_last_state():
    assert list(paced(iter(range(1000))))[-1] == 999


def test_a_result_that_many_ask_for_is_computed_once_and_few_are_kept():
    calls = []

    def invert(x):
        calls.append(x)
        return 1 / x

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: cache.cached(invert, 2), range(40))) == {0.5}
    for _ in range(2):
        with pytest.raises(ZeroDivisionError):
            cache.cached(invert, 0)
    assert calls == [2, 0, 0]
    for x in [*range(3, 3 + cache.KEPT), 2]:
        cache.cached(invert, x)
    assert calls.count(2) == 2


def with_visitors(url, count, scene):
    async def play():
        async with httpx.AsyncClient(base_url=url, timeout=200) as client:
            config = (await client.get("/config")).json()
            return await scene([Visitor(client, config) for _ in range(count)])

    with ThreadPoolExecutor(1) as pool:  # Playwright may have this thread's event loop
        return pool.submit(asyncio.run, play()).result()


def test_visitors_who_click_together_each_get_their_own_result(url):
    cities = CITIES[:12]

    async def scene(visitors):
        fields = ({"text": f"She moved to {city} last year."} for city in cities)
        return await asyncio.gather(*map(Visitor.press, visitors, ["entities"] * 12, fields))

    for city, reply in zip(cities, with_visitors(url, 12, scene), strict=True):
        assert [name for name in cities if f">{name}</mark>" in reply] == [city]


def test_work_ends_when_its_visitor_leaves_in_mid_stream(url, monkeypatch):
    begun, ended = threading.Event(), threading.Event()
    monkeypatch.setattr(api, "parse", lambda *_: begun.set() or list(endless(ended)))

    async def scene(visitors):
        async for _ in visitors[0].frames("grammar", {"text": "Nobody has asked this."}):
            if begun.is_set():
                break

    with_visitors(url, 1, scene)
    assert ended.wait(60)


@pytest.mark.parametrize(
    ("error", "message"),
    [(MemoryError(), "ran out of memory"), (OSError(errno.ENOSPC, "full"), "disk is full")],
)
def test_a_server_short_of_room_says_so_and_the_other_tabs_work(url, monkeypatch, error, message):
    def fail(*_):
        raise error

    async def scene(visitors):
        return [await visitors[0].press(tab, {}) for tab in ("grammar", "tfidf")]

    monkeypatch.setattr(api, "parse", fail)
    failed, other = with_visitors(url, 1, scene)
    assert message in failed and "0.4698" in other


def test_a_value_that_no_control_could_send_is_refused(url):
    async def scene(visitors):
        return await visitors[0].press("generation", {"length": 100_000})

    assert "from 1 to 256" in with_visitors(url, 1, scene)
