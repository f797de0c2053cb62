"""An experiment that takes long enough to need a thread, a progress bar and a way to stop."""

import threading
from collections.abc import Generator
from contextlib import closing

from paizhuo.lessons.learner_code import blame
from paizhuo.widgets.labs.exhibit import Exhibit
from paizhuo.widgets.scenes.markup import Child, h


class Lab(Exhibit):
    """An exhibit with long work, which a press starts on a thread of its own."""

    badge: str | None = "real"
    _thread: threading.Thread | None = None
    _running = _stopping = False
    _share: float | None = None

    def work(self) -> Generator[float | None, None, None]:
        """Yields the share that is done, if known, whenever there is more to show."""
        raise NotImplementedError

    def wait(self) -> None:
        """Block until the work under way is over."""
        if self._thread:
            self._thread.join()

    def starter(self) -> Child:
        if not self._running:
            return self.button("run", self._start, "primary")
        label = self.words("lab.progress")
        return [
            self.button("stop", self._stop),
            h("progress", "", value=self._share, aria_label=label, data_key="progress"),
        ]

    def close(self) -> None:
        self._stop()
        super().close()

    def _stop(self) -> None:
        self._stopping = True

    def _start(self) -> None:
        self._running, self._stopping, self._share, self._outcome = True, False, None, None
        self._thread = threading.Thread(target=self._toil, name="paizhuo-lab", daemon=True)
        self._thread.start()

    def _toil(self) -> None:
        try:
            with closing(self.work()) as work:
                for share in work:
                    self._share = share
                    if self._stopping:
                        self.tell("lab.stopped")
                        break
                    self.redraw()
        except Exception as error:  # A learner's own function may raise anything.
            self._outcome = blame(error)
        finally:
            self._running = False
            self.redraw()
