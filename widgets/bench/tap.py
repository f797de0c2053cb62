"""Listening in on a live peer: the cryptography that it calls, and the bytes that it sends."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import FunctionType
from typing import Any
from unittest.mock import patch

from twisted.internet.tcp import Connection

from paizhuo.p2p import core, crypto
from paizhuo.p2p.core import referee
from paizhuo.p2p.core.chronicle import Chronicle
from paizhuo.p2p.core.match import Match
from paizhuo.p2p.core.signing import Signer


class Tap:
    """What one peer does from its charter to its first audit."""

    def __init__(self) -> None:
        self.calls: list[tuple[Callable[..., object], tuple[Any, ...]]] = []
        self.sent = 0
        self.seconds = 0.0
        """Of CPU, in all of the process's threads."""
        self._began: float | None = None

    @contextmanager
    def attached(self) -> Iterator[None]:
        with ExitStack() as stack:

            def wrap(owner: object, name: str, wrapper: Callable[..., Any]) -> None:
                real = getattr(owner, name)
                stack.enter_context(patch.object(owner, name, lambda *args: wrapper(real, *args)))

            wrap(Match, "__init__", self._begin)
            wrap(Chronicle, "entered", self._end)
            wrap(Connection, "writeSomeData", self._write)
            wrap(Signer, "sign", self._sign)
            for module, name in (referee, "check_signature"), *_crypto_imports():
                stack.enter_context(patch.object(module, name, self._noted(getattr(module, name))))
            yield

    def replay(self) -> None:
        """Make the same calls again, with nothing between them."""
        for function, args in self.calls:
            function(*args)

    def _begin(self, real: Callable[..., None], *args: Any) -> None:
        self._began = time.process_time()
        real(*args)

    def _end(self, real: Callable[..., None], *args: Any) -> None:
        real(*args)
        if self._began is not None:
            self.seconds, self._began = time.process_time() - self._began, None

    def _noted(self, real: Callable[..., Any]) -> Callable[..., Any]:
        # As thin as can be: it runs thousands of times, and counts as the hand's overhead.
        def noted(*args: Any) -> Any:
            if self._began is not None:
                self.calls.append((real, args))
            return real(*args)

        return noted

    def _sign(self, real: Callable[..., bytes], signer: Signer, label: str, payload: str) -> Any:
        # Presence notes are signed too, but a hand does not need them.
        call = self._noted(real) if label == "message" else real
        return call(signer, label, payload)

    def _write(self, real: Callable[..., Any], *args: Any) -> Any:
        written = real(*args)
        if self._began is not None and isinstance(written, int):
            self.sent += written
        return written


def _crypto_imports() -> Iterator[tuple[object, str]]:
    """Each name by which the protocol reaches a function of `p2p.crypto`.

    That package's calls to itself are left alone, so no work is noted twice.
    """
    for title, module in list(sys.modules.items()):
        if title.startswith(f"{core.__name__}."):
            for name, value in vars(module).items():
                home = getattr(value, "__module__", "")
                if isinstance(value, FunctionType) and home.startswith(crypto.__name__):
                    yield module, name
