"""The process's private Twisted reactor, which runs on one thread of its own.

It starts on first use and is never stopped, since a reactor cannot be restarted and a notebook's
cell may run again. Twisted's global reactor is left to the user's own program.

Every table shares it, so nothing that runs on it may block. Other threads enter it only through
`callFromThread`, or through `call_and_wait`.
"""

import os
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

from twisted.internet.threads import blockingCallFromThread

# The kinds that Twisted itself picks for Linux, and for macOS and Windows.
if sys.platform == "linux":
    from twisted.internet.epollreactor import EPollReactor as _PlatformReactor
else:
    from twisted.internet.selectreactor import SelectReactor as _PlatformReactor


class _PrivateReactor(_PlatformReactor):
    # Twisted's timers follow the wall clock: setting it back would stop the pings.
    seconds = staticmethod(time.monotonic)
    # `ReactorBase` documents this flag, and Twisted clears it for its own helper reactors.
    _registerAsIOThread = False  # noqa: N815


_starting = threading.Lock()
_running: tuple[Any, threading.Thread] | None = None


def _started() -> tuple[Any, threading.Thread]:
    global _running
    with _starting:
        if _running is None:
            reactor = _PrivateReactor()
            options = {"installSignalHandlers": False}
            thread = threading.Thread(
                target=reactor.run, kwargs=options, name="paizhuo-reactor", daemon=True
            )
            thread.start()
            _running = reactor, thread
        return _running


def shared_reactor() -> Any:
    """The running reactor. It is `Any`, since mypy cannot see which zope interfaces it provides."""
    return _started()[0]


def call_and_wait(function: Callable[..., Any], *args: object) -> Any:
    """Call a function on the reactor's thread, and wait for its result, or for its `Deferred`."""
    reactor, thread = _started()
    if threading.current_thread() is thread:
        raise RuntimeError("the reactor's thread would wait for itself")
    return blockingCallFromThread(reactor, function, *args)


def _forget() -> None:
    """A forked child has none of its parent's threads, so it starts a reactor of its own."""
    global _running, _starting
    _running, _starting = None, threading.Lock()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_forget)
