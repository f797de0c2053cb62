"""How many more files and sockets this process can open."""

import logging
import os
import sys
from contextlib import ExitStack, suppress

from paizhuo.p2p.net.reactor import shared_reactor

LIMIT = 1024
"""Outside Linux the reactor waits with `select`, which takes no descriptor this high."""
WINDOWS_SOCKETS = 500
"""On Windows, `select` waits on at most 512 sockets."""
RESERVE = 8
"""Kept back from callers, so that a table can always write its record."""

shortage = logging.getLogger("paizhuo.descriptors")
"""Gets a warning for each caller who is turned away for want of a descriptor."""


def raise_limit() -> None:
    """Lift the soft limit, which is 256 on macOS, to `LIMIT` or as near as is allowed."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        most = LIMIT if hard == resource.RLIM_INFINITY else min(hard, LIMIT)
        if 0 <= soft < most:
            with suppress(OSError, ValueError):  # `spare` then counts what there is.
                resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))


def spare(wanted: int) -> int:
    """How many of `wanted` descriptors are free beyond the reserve, found by opening them."""
    if sys.platform == "win32":  # Its sockets are not descriptors, and have no such limit.
        return wanted
    free = 0
    with ExitStack() as stack, suppress(OSError):
        while free < wanted + RESERVE:
            stack.callback(os.close, descriptor := os.open(os.devnull, os.O_RDONLY))
            if descriptor >= LIMIT and sys.platform != "linux":
                break
            free += 1
    return max(0, free - RESERVE)


def room_for_a_caller() -> bool:
    """Ask before taking a call: once descriptors run out, Twisted drops callers in silence."""
    crowded = sys.platform == "win32" and len(shared_reactor().getReaders()) >= WINDOWS_SOCKETS
    if crowded or not spare(1):
        shortage.warning("A caller was turned away: too many files are open.")
        return False
    return True
