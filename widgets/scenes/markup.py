"""A page as a tree of nodes. Text is always a leaf, so no text can become markup."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from html import escape
from typing import Any, TypeAlias

Child: TypeAlias = "Node | str | bool | Iterable[Child] | None"
"""Lists are flattened, and None, booleans and empty text are left out."""


@dataclass(slots=True)
class Node:
    """An HTML or SVG element. `h` makes one."""

    tag: str
    attributes: dict[str, str]
    children: list["Node | str"]
    action: Callable[..., object] | None = None
    """What a press calls, or for a field, what is called with its new value."""

    def walk(self) -> Iterator["Node"]:
        """This node and all inside it, but for what a dialog has made inert."""
        yield self
        for child in self.children:
            if isinstance(child, Node) and "inert" not in child.attributes:
                yield from child.walk()

    @property
    def text(self) -> str:
        """What a screen reader would say: a label stands for all that is inside it."""
        if self.attributes.get("aria-hidden"):
            return ""
        if "aria-label" in self.attributes and (
            self.tag == "button" or self.attributes.get("role") == "img"
        ):
            return self.attributes["aria-label"]
        parts = (child if isinstance(child, str) else child.text for child in self.children)
        running = any(isinstance(child, str) for child in self.children)
        return ("" if running else " ").join(filter(None, parts))

    def plain(self) -> list[Any]:
        """The form in which the browser gets it."""
        children = [child if isinstance(child, str) else child.plain() for child in self.children]
        return [self.tag, self.attributes, children]

    def html(self) -> str:
        attributes = "".join(f' {name}="{escape(text)}"' for name, text in self.attributes.items())
        inside = "".join(escape(c) if isinstance(c, str) else c.html() for c in self.children)
        return f"<{self.tag}{attributes}>{inside}</{self.tag}>"


def _flatten(children: Iterable[Child]) -> Iterator[Node | str]:
    for child in children:
        if isinstance(child, Node | str):
            if child:
                yield child
        elif child is not None and not isinstance(child, bool):
            yield from _flatten(child)


def h(tag: str, classes: str = "", /, *children: Child, **attributes: object) -> Node:
    """An element. Classes gain the prefix `pz-`, and `aria_label` stands for `aria-label`."""
    written = {"class": " ".join(f"pz-{name}" for name in classes.split())} if classes else {}
    for name, value in attributes.items():
        if isinstance(value, bool) and name.startswith("aria_"):
            value = str(value).lower()
        if value is not None and value is not False:
            written[name.rstrip("_").replace("_", "-")] = "" if value is True else str(value)
    return Node(tag, written, list(_flatten(children)))


def flags(**classes: object) -> str:
    """The classes whose condition holds."""
    return " ".join(name for name, holds in classes.items() if holds)


def control(name: str, action: Callable[..., object], node: Node) -> Node:
    """Make a node act. Its name is unique on the page, and stays the same between drawings."""
    node.attributes["data-do"] = name
    node.action = action
    return node


def button(
    name: str, action: Callable[[], object], classes: str, /, *children: Child, **attributes: object
) -> Node:
    return control(name, action, h("button", classes, *children, **{"type": "button"} | attributes))
