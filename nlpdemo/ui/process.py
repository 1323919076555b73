"""Settings of the whole process, for a server with two cores and many threads."""

import ctypes
import gc
import itertools
import platform
import sys

from threadpoolctl import threadpool_limits

TIDY_EVERY = 200  # jobs. It holds everyone up for a fifth of a second

_M_ARENA_MAX = -8
_jobs = itertools.count(1)


def tune() -> None:
    # A visitor's long computation otherwise holds up the server for 5 ms at each of its steps.
    sys.setswitchinterval(0.0003)
    # NumPy's products are small here, and its helper threads spin long after each.
    threadpool_limits(1, user_api="blas")
    if platform.libc_ver()[0] == "glibc":  # which would keep freed memory for each thread apart
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def models_loaded() -> None:
    """What there is now will stay, so the collector need never look at it again."""
    gc.collect()
    gc.freeze()


def job_ended() -> None:
    if next(_jobs) % TIDY_EVERY == 0 and gc.get_freeze_count():  # before that, far longer
        gc.collect()
        release_memory()


def release_memory() -> None:
    """Models and their results free many megabytes, in pieces that glibc would keep."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
