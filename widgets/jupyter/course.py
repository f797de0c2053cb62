"""What a lesson's cells call, as `paizhuo.widgets.course`: the course's scenes as widgets."""

import os
from collections.abc import Callable
from html import escape
from pathlib import Path

import ipywidgets
import traitlets

from paizhuo.engine import Problem
from paizhuo.lessons.learner_code import blame
from paizhuo.lessons.progress import Outcome, Progress
from paizhuo.lessons.syllabus import find_stage, sources
from paizhuo.lessons.task import Task, saved
from paizhuo.widgets.course.course_map import chart
from paizhuo.widgets.course.guided import GuidedGame
from paizhuo.widgets.course.handing_in import HandIn
from paizhuo.widgets.course.quiz_card import QuizCard
from paizhuo.widgets.course.series import Exercises, Practice
from paizhuo.widgets.course.welcome import Welcome
from paizhuo.widgets.jupyter.entry import explained
from paizhuo.widgets.jupyter.widgets import S, SceneWidget
from paizhuo.widgets.native.course import course_host
from paizhuo.widgets.scenes.looks import static
from paizhuo.widgets.text.words import LANGUAGES, Words, default_language

_SECONDS_BETWEEN_LOOKS = 2


class CourseWidget(SceneWidget[S]):
    """A scene as a widget, with the course's styles."""

    _css = SceneWidget._css + static("paizhuo.widgets.course", "course.css")


class Overview(ipywidgets.Output):  # type: ignore[misc]
    """The map, which follows what the learner does in other notebooks until it is closed."""

    text = traitlets.Unicode()

    def __init__(self) -> None:
        super().__init__()
        self._host, self._words = course_host(), Words(default_language())
        self._follow()

    def _follow(self) -> None:
        if self.comm is None:
            return
        progress = saved(self._host.progress)
        text = chart(Progress() if isinstance(progress, Problem) else progress, self._words)
        shown = {"output_type": "display_data", "data": {"text/markdown": text}, "metadata": {}}
        self.outputs, self.text = (shown,), text
        self._host.scheduler.later(_SECONDS_BETWEEN_LOOKS, self._follow)


class Prediction(ipywidgets.VBox):  # type: ignore[misc]
    """A quiz, which is its `card`, above what `see` returns once an option is chosen."""

    choice = traitlets.Any()
    solved = traitlets.Any()

    def __init__(self, name: str, see: Callable[[], object] | None) -> None:
        self.card = CourseWidget(QuizCard(course_host(), name))
        super().__init__([self.card])
        for trait in ("solved", "choice"):
            traitlets.dlink((self.card, trait), (self, trait))
        if see:
            self.card.observe(lambda _: self._reveal(see), "choice")

    def _reveal(self, see: Callable[[], object]) -> None:
        try:
            seen = see()
        except Exception as error:
            # It may run the learner's code, and JupyterLab hides what a widget's handler raises.
            with self.card.scene.changing():
                self.card.scene.refuse(blame(error))
            return
        if seen is None:
            return
        if not isinstance(seen, ipywidgets.Widget):
            html = getattr(seen, "_repr_html_", lambda: f"<pre>{escape(str(seen))}</pre>")
            seen = ipywidgets.HTML(html())
        self.children = [self.card, seen]


_overview: Overview | None = None


def begin(notebook: str) -> CourseWidget[Welcome]:
    """Open a lesson. From here on, widgets speak the language of the notebook's folder."""
    if (folder := Path.cwd().name) in LANGUAGES:
        os.environ["PAIZHUO_LANG"] = folder
    return CourseWidget(Welcome(course_host(), sources().get(notebook)))


def overview() -> Overview:
    """The map of the course, with the learner's progress."""
    global _overview
    if _overview is not None:
        _overview.close()
    _overview = Overview()
    return _overview


def hand_in() -> CourseWidget[HandIn]:
    """Buttons that export the learner's progress to one file, or make way for another learner."""
    return CourseWidget(HandIn(course_host()))


def quiz(name: str, see: Callable[[], object] | None = None) -> Prediction:
    """Ask for a prediction, and only then show what `see` returns."""
    with explained(default_language()):
        return Prediction(name, see)


def exercises(stage: str) -> CourseWidget[Exercises]:
    """A table with a few exercises, which opens at the first that is not yet done."""
    with explained(default_language()):
        return CourseWidget(Exercises(course_host(), find_stage(stage)))


def practice(seed: int | str | None = None, kind: str = "mixed") -> CourseWidget[Practice]:
    """Endless exercises. One seed gives everyone the same ones, in any language."""
    with explained(default_language()):
        return CourseWidget(Practice(course_host(), seed, kind))


def guided_game(
    game: str, seats: int = 4, *, seed: int | str | None = None
) -> CourseWidget[GuidedGame]:
    """A hand against bots, with hints and undo."""
    with explained(default_language()):
        return CourseWidget(GuidedGame(course_host(), game, seats, seed))


def record(item: str, outcome: Outcome, *, rule: str, done: bool = False) -> Problem | None:
    """Add to the learner's progress. A lesson goes on if that fails, so the reason is returned."""
    task = Task(course_host().progress, item, rule)
    task.record(outcome, done=done)
    return task.unsaved
