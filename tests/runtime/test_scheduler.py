import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from nlpdemo.runtime import scheduler


@contextmanager
def held(pool):
    """The worker is kept busy until all the requests that are sent meanwhile are in line."""
    begun, release, sent = threading.Event(), threading.Event(), []
    pool.submit(scheduler.run, lambda: (begun.set(), release.wait(60)))
    assert begun.wait(60)

    def send(function, *arguments):
        waiting = len(scheduler._line.waiting)
        sent.append(pool.submit(function, *arguments))
        while len(scheduler._line.waiting) <= waiting:
            time.sleep(0.001)
        return sent[-1]

    try:
        yield send
    finally:
        release.set()


def test_waiting_steps_share_a_batch_and_each_gets_its_own_results():
    batches = []

    def double(items):
        batches.append(list(items))
        return [2 * item for item in items]

    with ThreadPoolExecutor(9) as pool, held(pool) as send:
        asked = ([1], [2, 3], [4], [5])
        answers = [send(scheduler.batched, double, x, lambda items: len(items) <= 4) for x in asked]
    assert [answer.result() for answer in answers] == [[2], [4, 6], [8], [10]]
    assert batches == [[1, 2, 3, 4], [5]]


def test_one_failure_in_a_batch_is_only_its_owners():
    def invert(items):
        return [1 / item for item in items]

    with ThreadPoolExecutor(9) as pool, held(pool) as send:
        bad, good = (send(scheduler.batched, invert, [x], lambda _: True) for x in (0, 2))
    assert good.result() == [0.5] and isinstance(bad.exception(), ZeroDivisionError)


def test_a_new_job_goes_before_a_long_one_that_asked_first(monkeypatch):
    monkeypatch.setattr(scheduler, "LONG", 30.0)
    order = []

    def step(name, used):
        scheduler._account.used, scheduler._account.last = used, time.perf_counter() + 60
        scheduler.run(lambda: order.append(name))

    with ThreadPoolExecutor(9) as pool, held(pool) as send:
        send(step, "long", 99.0)
        send(step, "new", 0.0)
    assert order == ["new", "long"]


def test_a_step_may_ask_for_another_and_its_errors_reach_the_caller():
    assert scheduler.run(lambda: scheduler.run(lambda: 7)) == 7
    with pytest.raises(KeyError):
        scheduler.run(lambda: {}["missing"])
