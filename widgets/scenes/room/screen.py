"""What the room's screens have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from paizhuo.engine import Problem
from paizhuo.widgets.scenes.markup import Child, Node, button, h
from paizhuo.widgets.text.words import Words

if TYPE_CHECKING:
    from paizhuo.widgets.scenes.room.room import Room


class Screen(ABC):
    def __init__(self, room: "Room") -> None:
        self.room = room

    @property
    def words(self) -> Words:
        return Words(self.room.language)

    @abstractmethod
    def draw(self) -> Child: ...

    def title(self) -> str:
        return ""

    def tools(self) -> Child:
        """This screen's buttons in the top bar."""
        return self.button("back", self.room.back, "small")

    def refuse(self, problem: Problem) -> None:
        self.room.notice = problem

    def button(
        self, name: str, action: Callable[[], object], classes: str = "", **attributes: object
    ) -> Node:
        """A button whose name, up to any colon, is also that of its label."""
        label = self.words(f"room.do.{name.partition(':')[0]}")
        return button(name, action, f"button {classes}", label, **attributes)

    def confirming(self, name: str, action: Callable[[], object]) -> Callable[[], None]:
        """What cannot be taken back is asked twice."""

        def dialog() -> tuple[str, Child]:
            about = h("p", "", self.words(f"room.do.{name}.about"))
            return self.words(f"room.do.{name}"), [about, self.button("confirm", action, "danger")]

        return partial(self.room.ask, dialog)


def sheet(rows: Child, **attributes: object) -> Node:
    return h("table", "sheet", h("tbody", "", rows), **attributes)


def section(title: str, *children: Child, classes: str = "") -> Node:
    return h("section", f"panel stack {classes}", h("h2", "heading", title), children)
