"""Settings of the whole process, for a server with two cores and many threads."""

import ctypes
import platform
import sys

from threadpoolctl import threadpool_limits

_M_ARENA_MAX = -8


def tune() -> None:
    # A visitor's long computation otherwise holds up the server for 5 ms at each of its steps.
    sys.setswitchinterval(0.001)
    # NumPy's products are small here, and its helper threads spin long after each.
    threadpool_limits(1, user_api="blas")
    if platform.libc_ver()[0] == "glibc":  # which would keep freed memory for each thread apart
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def release_memory() -> None:
    """Converting a model frees hundreds of megabytes, in pieces that glibc would keep."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
