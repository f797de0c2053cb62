"""A scheduler on threads."""

import heapq
import threading
from collections.abc import Callable
from functools import partial
from itertools import count

from paizhuo.widgets.scenes.host import Done, Scheduler, T, outcome


class ThreadScheduler(Scheduler):
    """Runs jobs in order, under `lock`, on a thread that lives only while there are any."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self._jobs: list[tuple[float, int, Callable[[], object]]] = []
        self._order = count()
        self._changed = threading.Condition()
        self._working = False

    def later(self, seconds: float, job: Callable[[], object]) -> None:
        with self._changed:
            heapq.heappush(self._jobs, (self.now() + seconds, next(self._order), job))
            self._changed.notify()
            if not self._working:
                self._working = True
                _start(self._work)

    def background(self, task: Callable[[], T], done: Done[T]) -> None:
        _start(lambda: self.later(0, partial(done, outcome(task))))

    def _work(self) -> None:
        try:
            while job := self._next():
                with self.lock:
                    job()
        except BaseException:
            _start(self._work)  # This thread ends with the traceback, and the other jobs still run.
            raise

    def _next(self) -> Callable[[], object] | None:
        with self._changed:
            while self._jobs:
                if (delay := self._jobs[0][0] - self.now()) <= 0:
                    return heapq.heappop(self._jobs)[2]
                self._changed.wait(delay)
            self._working = False
            return None


def _start(target: Callable[[], object]) -> None:
    threading.Thread(target=target, name="paizhuo-scene", daemon=True).start()
