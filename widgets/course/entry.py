"""One line for each cell of a lesson."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from paizhuo.engine import Problem
from paizhuo.lessons.syllabus import find_stage, sources
from paizhuo.widgets import explain
from paizhuo.widgets.course.course_map import Overview
from paizhuo.widgets.course.guided import GuidedGame
from paizhuo.widgets.course.handing_in import HandIn
from paizhuo.widgets.course.panel import record
from paizhuo.widgets.course.prediction import Prediction
from paizhuo.widgets.course.series import Exercises, Practice
from paizhuo.widgets.course.welcome import Welcome
from paizhuo.widgets.text.words import LANGUAGES

__all__ = ["begin", "exercises", "guided_game", "hand_in", "overview", "practice", "quiz", "record"]

_overview: Overview | None = None


@contextmanager
def _explained() -> Iterator[None]:
    """A learner who mistypes a name in a cell reads a sentence under the traceback."""
    try:
        yield
    except Problem as problem:
        problem.add_note(explain(problem))
        raise


def begin(notebook: str) -> Welcome:
    """Open a lesson. From here on, widgets speak the language of the notebook's folder."""
    if (folder := Path.cwd().name) in LANGUAGES:
        os.environ["PAIZHUO_LANG"] = folder
    return Welcome(sources().get(notebook))


def overview() -> Overview:
    """The map of the course, with the learner's progress."""
    global _overview
    if _overview is not None:
        _overview.close()
    _overview = Overview()
    return _overview


def hand_in() -> HandIn:
    """Buttons that export the learner's progress to one file, or make way for another learner."""
    return HandIn()


def quiz(name: str, see: Callable[[], object] | None = None) -> Prediction:
    """Ask for a prediction, and only then show what `see` returns."""
    with _explained():
        return Prediction(name, see)


def exercises(stage: str) -> Exercises:
    """A table with a few exercises, which opens at the first that is not yet done."""
    with _explained():
        return Exercises(find_stage(stage))


def practice(seed: int | str | None = None, kind: str = "mixed") -> Practice:
    """Endless exercises. One seed gives everyone the same ones, in any language."""
    with _explained():
        return Practice(seed, kind)


def guided_game(game: str, seats: int = 4, *, seed: int | str | None = None) -> GuidedGame:
    """A hand against bots, with hints and undo."""
    with _explained():
        return GuidedGame(game, seats, seed)
