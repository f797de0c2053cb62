"""The file that a learner hands in, and making way for the next learner."""

from base64 import b64encode
from pathlib import PurePath

from paizhuo.engine import Event, Problem
from paizhuo.widgets.course.host import CourseHost
from paizhuo.widgets.course.panel import Panel, push
from paizhuo.widgets.scenes.markup import Child, h
from paizhuo.widgets.scenes.pieces import notice
from paizhuo.widgets.text.words import Words


class HandIn(Panel):
    """Exports the progress, or sets it aside for the computer's next learner."""

    def __init__(self, host: CourseHost) -> None:
        self._note: Event | None = None
        self._download: dict[str, str] = {}
        self._confirming = False
        super().__init__(host)

    def _export(self) -> None:
        progress = self.host.progress.load()
        if not progress.name:
            raise Problem("course.error.nameless")
        path = self.host.progress.export()
        self._note = Event("course.export.saved", {"file": path})
        address = "data:application/json;base64," + b64encode(progress.encode()).decode()
        self._download = {"href": address, "download": PurePath(path).name}

    def _confirm(self, asking: bool) -> None:
        self._confirming, self._note, self._download = asking, None, {}

    def _afresh(self) -> None:
        self._confirm(False)
        if kept := self.host.progress.set_aside():
            self._note = Event("course.afresh.kept", {"file": kept})

    def inside(self, words: Words) -> Child:
        if self._confirming:
            yes = push("afresh:yes", self._afresh, words("course.afresh.yes"), "danger")
            no = push("afresh:no", lambda: self._confirm(False), words("course.afresh.no"))
            return [h("p", "", words("course.afresh.ask")), h("div", "row", yes, no)]
        link = h("a", "button", words("course.export.download"), **self._download)
        return [
            h(
                "div",
                "row",
                push("export", self._export, words("course.export.button"), "primary"),
                bool(self._download) and link,
                push("afresh", lambda: self._confirm(True), words("course.afresh.button")),
            ),
            notice(words, self._note),
        ]
