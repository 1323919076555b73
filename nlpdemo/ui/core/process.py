"""Settings of the whole process, for a server with two cores and many threads."""

import gc
import itertools
import sys

from threadpoolctl import threadpool_limits

from nlpdemo.models import store
from nlpdemo.runtime import memory

TIDY_EVERY = 200  # jobs. It holds everyone up for a fifth of a second

_jobs = itertools.count(1)


def tune() -> None:
    # A visitor's long computation otherwise holds up the server for 5 ms at each of its steps.
    sys.setswitchinterval(0.0003)
    # NumPy's products are small here, and its helper threads spin long after each.
    threadpool_limits(1, user_api="blas")
    memory.share_one_heap()
    store.bound_the_process()


def models_loaded() -> None:
    """Freeze the objects made at the start, so that later collections skip them."""
    gc.collect()
    gc.freeze()


def job_ended() -> None:
    """Before the freeze, a collection would take too long."""
    if next(_jobs) % TIDY_EVERY == 0 and gc.get_freeze_count():
        memory.release()
