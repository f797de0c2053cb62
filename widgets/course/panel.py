"""What the course's widgets share."""

from collections.abc import Callable

from paizhuo.engine import Problem
from paizhuo.lessons.progress import Outcome, Progress
from paizhuo.widgets.jupyter.surface import Surface
from paizhuo.widgets.native.progress import ProgressFile
from paizhuo.widgets.scenes.looks import static
from paizhuo.widgets.scenes.markup import Child, Node, button, control, h
from paizhuo.widgets.scenes.pieces import notice
from paizhuo.widgets.text.words import Words

STYLE = Surface._css + static(__package__, "course.css")


def record(item: str, outcome: Outcome, *, rule: str, done: bool = False) -> Problem | None:
    """Add to the learner's progress. A lesson goes on if that fails, so the reason is returned."""
    try:
        ProgressFile().record(item, outcome, rule=rule, done=done)
    except Problem as problem:
        return Problem("course.error.unsaved", why=problem)
    return None


def saved() -> Progress | Problem:
    try:
        return ProgressFile().load()
    except Problem as problem:
        return Problem("course.error.unsaved", why=problem)


def seat_names(words: Words) -> list[str]:
    return [words(f"course.seat.{seat}") for seat in range(4)]


def push(
    name: str, action: Callable[[], object], label: Child, classes: str = "", focus: bool = False
) -> Node:
    """A button. With `focus`, the keyboard goes to it when it appears."""
    return button(name, action, f"button {classes}", label, data_focus=focus)


def entry(
    name: str, label: str, value: str, typed: Callable[[str], object], submit: Node, **more: object
) -> Node:
    """A field and its button, which Enter also presses."""
    submit.attributes["type"] = "submit"
    field = h("input", "entry", type="text", value=value, autocomplete="off", **more)
    return h("form", "row", h("label", "row", label, control(name, typed, field)), submit)


class Panel(Surface):
    """A box of text and buttons."""

    _css = STYLE

    def __init__(self) -> None:
        self._problem: Problem | None = None
        super().__init__(None, "auto", False)

    def _inside(self, words: Words) -> Child:
        raise NotImplementedError

    def _refuse(self, problem: Problem) -> None:
        self._problem = problem

    def _attempt(self, action: Callable[[], object]) -> None:
        self._problem = None
        super()._attempt(action)

    def _content(self) -> tuple[str, Child]:
        words = Words(self.language)
        return "", h("div", "panel lesson-box", self._inside(words), notice(words, self._problem))
