"""Still pictures of cards, hands and results, which need no kernel once drawn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from paizhuo.engine import NotationError, Outcome, View, five_elements, four_colours
from paizhuo.engine.five_elements.moves import read_cards as read_elements
from paizhuo.engine.four_colours.notation import read_cards as read_colours
from paizhuo.engine.games import find_game
from paizhuo.p2p.status import HandResult, Standing
from paizhuo.widgets.games.four_colours.board import itemised
from paizhuo.widgets.presenter.names import result_names
from paizhuo.widgets.scenes.board.layout import draw_table
from paizhuo.widgets.scenes.board.state import BoardState
from paizhuo.widgets.scenes.looks import board_style
from paizhuo.widgets.scenes.markup import Child, Node, h
from paizhuo.widgets.scenes.pieces import card, say, settlement
from paizhuo.widgets.scenes.scores import scores
from paizhuo.widgets.text.words import Words, default_language

_VIEWS = {five_elements.View: "five-elements", four_colours.FourColoursView: "four-colours"}
_MOVES = (five_elements.Move, four_colours.Move)
DRAWN = (View, Outcome, HandResult, Standing, four_colours.Meld, four_colours.Score, *_MOVES)
"""The types that a notebook shows as pictures."""


@dataclass(frozen=True, repr=False)
class Picture:
    """Shows itself in a notebook. `html` is the same for use in another widget."""

    _root: Node

    @property
    def html(self) -> str:
        classes = " ".join(node.attributes.get("class", "") for node in self._root.walk()).split()
        used = {name.removeprefix("pz-face-") for name in classes if name.startswith("pz-face-")}
        return f"<style>{board_style(used)}</style>{h('div', 'frame', self._root).html()}"

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return self._root.text


def draw(what: object, *, names: Sequence[str] = (), language: str | None = None) -> Picture:
    """A picture of cards (`"rKAE gP"`, `"wood wild"` or a list), a move, a meld, a counted hand,
    a view, a hand's outcome or a table's standing.

    >>> draw("wood 火", language="en")
    wood fire
    """
    language = language or default_language()
    if isinstance(what, HandResult):
        names = names or result_names(Words(language), what)
    elif isinstance(what, Standing):
        names = names or what.names
    words = Words(language, names)
    return Picture(h("div", "root picture", _drawing(what, words), lang=words.language))


def _drawing(what: object, words: Words) -> Child:
    if isinstance(what, View):
        state = BoardState(find_game(_VIEWS[type(what)]), names=words.names, playable=False)
        state.show(what)
        return h("div", "compact", draw_table(state, words.language))
    if isinstance(what, HandResult):
        what = what.outcome
    if isinstance(what, Outcome):
        return h("div", "panel", settlement(words, what.scores, what.cards))
    if isinstance(what, Standing):
        return h("div", "panel", scores(words, what))
    if isinstance(what, four_colours.Meld):
        return h("div", "panel", itemised(words, [what]))
    if isinstance(what, four_colours.Score):
        verdict = h("p", "", say(words, what.verdict))
        return h("div", "panel", itemised(words, what.melds, what.loose), verdict)
    if isinstance(what, _MOVES):
        what = what.cards
    if isinstance(what, list | tuple):
        what = " ".join(what)
    if not isinstance(what, str):
        raise TypeError(f"cannot draw {type(what).__name__}")
    return h("div", "spread", [card(words, face) for face in _read(what)])


def _read(text: str) -> Sequence[str]:
    readers: list[Callable[[str], Sequence[str]]] = [read_elements, read_colours]
    reasons = []
    for read in readers:
        try:
            return read(text)
        except NotationError as error:
            reasons.append(error)
    raise NotationError("board.no-cards", elements=reasons[0], colours=reasons[1])


def as_html(what: Any) -> str | None:
    # A word such as "pass" has no cards, and is better left as text.
    return None if isinstance(what, _MOVES) and not what.cards else draw(what).html
