"""The one widget behind every screen: Python builds a scene, and the browser shows it.

Scenes travel as messages and never as widget state, so a saved notebook holds no card or code.
"""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from typing import Any

import anywidget
import ipywidgets
import traitlets

from paizhuo.engine import Problem
from paizhuo.widgets.jupyter import display  # noqa: F401
from paizhuo.widgets.jupyter.widgets import SceneWidget
from paizhuo.widgets.scenes.looks import board_style
from paizhuo.widgets.scenes.markup import Child, Node, flags, h
from paizhuo.widgets.text.words import LANGUAGES, Words, default_language


def _controls(scene: Node) -> dict[str, Node]:
    return {
        node.attributes["data-do"]: node
        for node in scene.walk()
        if node.action and "disabled" not in node.attributes
    }


def _meanings(node: Node, within: tuple[str, ...] = ()) -> Iterator[tuple[Node, Hashable]]:
    """Each button that can be pressed, and all that tells it from another of the same name."""
    attributes = node.attributes
    if "data-key" in attributes:
        within = (*within, attributes["data-key"])
    if node.tag == "button" and node.action and "disabled" not in attributes:
        # Within one turn a card is the same card, however it is marked.
        yield node, (within, attributes["data-do"], attributes.get("data-turn") or node.text)
    for child in node.children:
        if isinstance(child, Node) and "inert" not in child.attributes:
            yield from _meanings(child, within)


class Surface(anywidget.AnyWidget):
    _esm = SceneWidget._esm
    channel = anywidget.WidgetTrait().tag(sync=True)
    _css = board_style()

    language = traitlets.Enum(list(LANGUAGES), default_value="en")
    theme = traitlets.Enum(["auto", "light", "dark"], default_value="auto")
    large = traitlets.Bool(False)

    def __init__(self, language: str | None, theme: str, large: bool) -> None:
        self._lock = threading.RLock()
        self._shown: Node | None = None
        """The scene that the page has, once a page has asked for one."""
        self._sent: dict[str, Any] = {}
        self._drawings = count()
        self._since: dict[Hashable, str] = {}
        super().__init__(
            channel=ipywidgets.Widget(),
            language=language or default_language(),
            theme=theme,
            large=large,
        )
        self.layout.width = "100%"
        self.channel.on_msg(self._receive)
        self.observe(lambda _: self.redraw(), ["language", "theme", "large"])

    lock = property(lambda self: self._lock)

    def tree(self) -> Node:
        return self._scene()

    def _content(self) -> tuple[str, Child]:
        """The classes and the children of the scene."""
        raise NotImplementedError

    def _refuse(self, problem: Problem) -> None:
        """Tell the reader why what they pressed did not work."""
        raise NotImplementedError

    def _scene(self) -> Node:
        with self._lock:
            classes, children = self._content()
        offline = Words(self.language)("board.offline")
        return h(
            "div",
            f"root {classes} {flags(large=self.large)}",
            children,
            h("div", "offline-note", offline, role="alert", data_key="offline"),
            lang=self.language,
        )

    @property
    def controls(self) -> list[str]:
        """The names of all that can be pressed or filled in now."""
        return list(_controls(self._scene()))

    @property
    def text(self) -> str:
        """All that is on show, as a screen reader would say it."""
        return h("div", "", self._scene().children[:-1]).text

    def press(self, name: str, *value: object) -> None:
        """Do what a click on this control does, or with a value, what filling it in does."""
        with self._lock:
            controls = _controls(self._scene())
            if name not in controls:
                raise KeyError(f"no control {name!r} among {list(controls)}")
            self._run(controls[name], value)

    def _run(self, node: Node, value: tuple[object, ...]) -> None:
        assert node.action
        with self._changing():
            self._attempt(partial(node.action, *value))

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Any thread may change what is on show inside this. It is drawn on the way out."""
        with self._lock:
            try:
                yield
            finally:
                self.redraw()

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except Problem as problem:
            self._refuse(problem)

    def redraw(self) -> None:
        with self._lock:
            if self._shown is None or self.comm is None:
                return
            self._shown = self._scene()
            self._date_buttons(self._shown)
            message = {"scene": self._shown.plain(), "theme": self.theme}
            if message != self._sent:
                self._sent = message
                self.channel.send(message)

    def _date_buttons(self, scene: Node) -> None:
        """Give each button, as `data-since`, the drawing since which it has meant the same."""
        now, before, self._since = str(next(self._drawings)), self._since, {}
        for node, meaning in _meanings(scene):
            node.attributes["data-since"] = self._since[meaning] = before.get(meaning, now)

    def _receive(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        with self._lock:
            if "hello" in message:
                self._shown, self._sent = h("div"), {}
                self.redraw()
                return
            sent, node = self._sent, _controls(self._shown or h("div")).get(message["do"])
            try:
                # A click that was aimed at an earlier button of this name must not land on this.
                if node and node.attributes.get("data-since") == message.get("since"):
                    self._run(node, (message["value"], *buffers) if "value" in message else ())
            finally:
                if self._sent is sent:
                    self.channel.send(
                        {}
                    )  # Nothing has changed, but the page must know that we are alive.

    def close(self) -> None:
        if self.comm is not None:
            with self._lock:  # Another thread may be about to send.
                self.channel.close()
                self.layout.close()
                super().close()
