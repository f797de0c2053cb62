"""The map of the course, with the learner's progress."""

import threading

import ipywidgets

from paizhuo.engine import Problem
from paizhuo.lessons.marks import completion
from paizhuo.lessons.progress import Progress
from paizhuo.lessons.syllabus import LEARNERS_TRACKS, sources
from paizhuo.widgets.course.panel import saved
from paizhuo.widgets.course.prose import localised
from paizhuo.widgets.text.words import Words, default_language

_SECONDS_BETWEEN_LOOKS = 2
_BAR = 8


def chart(progress: Progress, words: Words) -> str:
    """The map of the course, in Markdown, so that Jupyter opens its links."""
    lines = []
    pointed = False
    for track in (*LEARNERS_TRACKS, "teacher"):
        lines += ["", f"#### {words(f'course.track.{track}')}", ""]
        for source in (source for source in sources().values() if source.track == track):
            done, total, stars = completion(progress, source)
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
