"""The learner's name, their map of the course, and the file that they hand in."""

import re
import threading
from base64 import b64encode
from itertools import count
from pathlib import Path

import ipywidgets

from paizhuo.engine import Event, Problem
from paizhuo.lessons.exercises import items_of
from paizhuo.lessons.progress import LONGEST_NAME, Progress, Store, read
from paizhuo.lessons.sources import LEARNERS_TRACKS, Source, sources
from paizhuo.widgets.board.markup import Child, h
from paizhuo.widgets.board.pieces import notice
from paizhuo.widgets.course.panel import Panel, entry, push, saved
from paizhuo.widgets.course.prose import localised
from paizhuo.widgets.words import Words, default_language

_SECONDS_BETWEEN_LOOKS = 2
_BAR = 8


def _standing(progress: Progress, source: Source) -> tuple[int, int, int]:
    """How many of a notebook's items are done, how many there are, and the stars earned."""
    items = items_of(source)
    tallies = [progress.items[item] for item in items if item in progress.items]
    return sum(t.done for t in tallies), len(items), sum(t.stars for t in tallies)


class Welcome(Panel):
    """Asks a new learner's name, and greets a known one."""

    def __init__(self, source: Source | None) -> None:
        self._source = source
        self._typed = ""
        self._renaming = False
        super().__init__()

    def _type(self, text: str) -> None:
        self._typed = text

    def _save(self) -> None:
        Store.here().rename(self._typed)
        self._renaming = False

    def _rename(self, name: str) -> None:
        self._renaming, self._typed = True, name

    def _inside(self, words: Words) -> Child:
        progress = saved()
        if isinstance(progress, Problem):
            return notice(words, progress)
        if self._renaming or not progress.name:
            save = push("save", self._save, words("course.name.save"), "primary")
            label = words("course.name.ask")
            return [
                entry("name", label, self._typed, self._type, save, maxlength=LONGEST_NAME),
                h("p", "quiet", words("course.name.why")),
            ]
        done, total, _ = _standing(progress, self._source) if self._source else (0, 0, 0)
        return h(
            "div",
            "row",
            h("strong", "", words("course.name.hello", name=progress.name)),
            done > 0 and h("span", "", words("course.name.so-far", done=done, total=total)),
            push("rename", lambda: self._rename(progress.name), words("course.name.edit"), "small"),
        )


def chart(progress: Progress, words: Words) -> str:
    """The map of the course, in Markdown, so that Jupyter opens its links."""
    lines = []
    pointed = False
    for track in (*LEARNERS_TRACKS, "teacher"):
        lines += ["", f"#### {words(f'course.track.{track}')}", ""]
        for source in (source for source in sources().values() if source.track == track):
            done, total, stars = _standing(progress, source)
            line = f"**[{localised(source.title, words.language)}]({source.path})**"
            if total and track != "teacher":
                # Rounded down, so that only a finished lesson has a full bar.
                filled = max(done * _BAR // total, min(done, 1))
                line += f" &ensp;{'■' * filled}{'□' * (_BAR - filled)} {done}/{total}"
                line += " ✓" * (done == total) + f" &ensp;★ {stars}" * bool(stars)
                if done < total and not pointed:
                    line += f" &ensp;**← {words('course.map.next')}**"
                    pointed = True
            lines.append(f"1. {line}<br>{localised(source.teaches, words.language)}")
    return "\n".join(lines)


class Overview(ipywidgets.Output):  # type: ignore[misc]
    """The map, which follows what the learner does in other notebooks until it is closed."""

    def __init__(self) -> None:
        self._closed = threading.Event()
        super().__init__()
        self._words = Words(default_language())
        self.text = ""
        self.refresh()
        threading.Thread(target=self._follow, daemon=True).start()

    def refresh(self) -> None:
        progress = saved()
        text = chart(Progress() if isinstance(progress, Problem) else progress, self._words)
        if text != self.text:
            self.text = text
            shown = {"output_type": "display_data", "data": {"text/markdown": text}, "metadata": {}}
            self.outputs = (shown,)

    def _follow(self) -> None:
        while not self._closed.wait(_SECONDS_BETWEEN_LOOKS):
            self.refresh()

    def close(self) -> None:
        self._closed.set()
        super().close()


def _may_replace(path: Path, progress: Progress) -> bool:
    try:
        return not path.exists() or read(path).learner == progress.learner
    except Problem:
        return False


def export(progress: Progress, folder: Path) -> Path:
    """Write the file to hand in. It replaces nothing but this learner's earlier one."""
    stem = "-".join(["progress", *re.findall(r"\w+", progress.name)])
    names = (folder / f"{stem}{f'-{n}' * (n > 1)}.json" for n in count(1))
    path = next(name for name in names if _may_replace(name, progress))
    try:
        path.write_bytes(progress.encode())
    except OSError as error:
        raise Problem("course.error.file", file=str(path), why=error.strerror) from error
    return path


class HandIn(Panel):
    """Exports the progress, or sets it aside for the computer's next learner."""

    def __init__(self) -> None:
        self._note: Event | None = None
        self._download: dict[str, str] = {}
        self._confirming = False
        super().__init__()

    def _export(self) -> None:
        progress = Store.here().load()
        if not progress.name:
            raise Problem("course.error.nameless")
        path = export(progress, Path.cwd())
        self._note = Event("course.export.saved", {"file": str(path)})
        address = "data:application/json;base64," + b64encode(progress.encode()).decode()
        self._download = {"href": address, "download": path.name}

    def _confirm(self, asking: bool) -> None:
        self._confirming, self._note, self._download = asking, None, {}

    def _afresh(self) -> None:
        self._confirm(False)
        if kept := Store.here().set_aside():
            self._note = Event("course.afresh.kept", {"file": str(kept)})

    def _inside(self, words: Words) -> Child:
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
