"""The frame around each experiment: a title, a goal, the outcome, a hint and the answer."""

from collections.abc import Callable, Iterable
from random import SystemRandom
from typing import Any

from paizhuo.engine import Event, Problem
from paizhuo.lessons.progress import Outcome
from paizhuo.widgets.course.panel import record
from paizhuo.widgets.jupyter.surface import Surface
from paizhuo.widgets.jupyter.widgets import Room
from paizhuo.widgets.scenes.looks import static
from paizhuo.widgets.scenes.markup import Child, Node, button, flags, h
from paizhuo.widgets.scenes.pieces import card, notice, say
from paizhuo.widgets.text.words import Words

STYLE = Room._css + static(__package__, "labs.css")


class Exhibit(Surface):
    """Its `name` finds its wording. One that belongs to a `lesson` is an exercise, and is saved."""

    _css = STYLE
    badge: str | None = "toy"

    def __init__(self, name: str, lesson: str | None = None) -> None:
        self.name = name
        self.solved = False
        self._lesson = lesson
        self._rng = SystemRandom()
        self._outcome: Event | Problem | None = None
        self._unsaved: Problem | None = None
        self._helped = 0
        super().__init__(None, "auto", False)

    def draw(self) -> Child:
        raise NotImplementedError

    @property
    def words(self) -> Words:
        plain = Words(self.language)
        return Words(self.language, [plain(f"lab.name.{who}") for who in ("you", "mei", "ben")])

    def tell(self, code: str, /, **params: Any) -> None:
        self._outcome = Event(code, params)

    def succeed(self) -> None:
        self.tell(f"lab.{self.name}.done")
        if not self.solved:
            self._record("right")
        self.solved = True

    def _refuse(self, problem: Problem) -> None:
        """A raised problem is a failed try."""
        self._outcome = problem
        if not self.solved:
            self._record("wrong")

    def _record(self, outcome: Outcome) -> None:
        if self._lesson:
            self._unsaved = record(f"trust-{self.name}", outcome, rule=self._lesson)

    def _help(self) -> None:
        self._record("answer" if self._helped else "hint")
        self._helped += 1

    def button(
        self, name: str, action: Callable[[], object], classes: str = "", **attributes: object
    ) -> Node:
        """A button whose name, up to any colon, is also that of its label."""
        label = self.words(f"lab.do.{name.partition(':')[0]}")
        return button(name, action, f"button {classes}", label, **attributes)

    def place(self, key: str, *children: Child, **params: Any) -> Node:
        """A headed box."""
        heading = h("h3", "caption-line", say(self.words, Event(key, params)))
        return h("section", "booth", heading, children)

    def cards(self, faces: Iterable[str]) -> Node:
        return h("div", "row", [card(self.words, face) for face in faces])

    def _content(self) -> tuple[str, Child]:
        words, outcome = self.words, self._outcome
        head = h(
            "div",
            "row spaced",
            h("h2", "title", words(f"lab.{self.name}.title"), self.solved and " ✓"),
            self.badge and h("span", f"badge {self.badge}", words(f"lab.badge.{self.badge}")),
        )
        done = outcome is not None and outcome.code.endswith(".done")
        told = outcome is not None and h(
            "p",
            f"notice {flags(wrong=isinstance(outcome, Problem), success=done)}",
            say(words, outcome),
        )
        body = [
            head,
            h("p", "", words(f"lab.{self.name}.goal")),
            h("div", "stack", self.draw()),
            h("div", "outcome", told, role="status"),
            notice(words, self._unsaved),
            self._lesson and self._helps(),
        ]
        return "room exhibit", h("div", "stack", body)

    def _helps(self) -> Child:
        kinds = "hint", "answer"
        shown = [h("p", "help", self.words(f"lab.{self.name}.{k}")) for k in kinds[: self._helped]]
        more = [self.button(kind, self._help, "small") for kind in kinds[self._helped :][:1]]
        return [shown, not self.solved and h("div", "row", more)]


class Guessing(Exhibit):
    """An exercise that luck will hardly pass: it takes several right answers running."""

    needed = 3
    streak = 0

    def guessed(self, right: bool, code: str, /, **params: Any) -> None:
        self.streak = self.streak + 1 if right else 0
        what = Event(code, params)
        if not right:
            raise Problem("lab.missed", what=what)
        self.tell("lab.hit", what=what)
        if self._lesson and self.streak >= self.needed:
            self.succeed()

    def score(self) -> Node:
        ticks = [h("span", f"tick {flags(done=n < self.streak)}") for n in range(self.needed)]
        return h("div", "ticks", self.words("lab.streak", count=self.streak), ticks)

    def pick(self, faces: Iterable[str], guess: Callable[[str], None]) -> Node:
        def choice(face: str) -> Node:
            return button(f"guess:{face}", lambda: guess(face), "pick", card(self.words, face))

        return h("div", "row", map(choice, faces))


def locked(label: object, *holders: int, **attributes: object) -> Node:
    """A card that shows only a number, with a padlock for each seat that has locked it."""
    locks = [h("span", f"padlock holder-{holder}") for holder in holders]
    return h("span", "locked", h("span", "locks", locks), str(label), **attributes)


def grid(heads: Iterable[Child], rows: Iterable[Iterable[Child]]) -> Node:
    head = h("tr", "", [h("th", "quiet", each, scope="col") for each in heads])
    body = [h("tr", "", [h("td", "", cell) for cell in row]) for row in rows]
    return h("div", "scrolls", h("table", "sheet", h("tbody", "", head, body)))
