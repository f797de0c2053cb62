"""Still pictures of cards, hands and results, which need no kernel once drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from paizhuo.engine import Event, Game, Hand, NotationError, Outcome, View
from paizhuo.engine.game import AnyGame
from paizhuo.engine.games import GAMES
from paizhuo.p2p.plugins import load_game
from paizhuo.p2p.status import HandResult, Standing
from paizhuo.widgets.presenter.names import result_names
from paizhuo.widgets.scenes.board.layout import draw_table
from paizhuo.widgets.scenes.board.state import BoardState
from paizhuo.widgets.scenes.looks import LOOKS, PLAIN, board_style, look_of
from paizhuo.widgets.scenes.markup import Child, Node, h
from paizhuo.widgets.scenes.pieces import card, settlement
from paizhuo.widgets.scenes.scores import scores
from paizhuo.widgets.text.words import Words, default_language

_MOVES = tuple(look.move for look in LOOKS.values() if look.move)
_PICTURES = {kind: drawn for look in LOOKS.values() for kind, drawn in look.pictures.items()}
_UNNAMED: AnyGame = Game(name=PLAIN, seats=range(0), deck=(), hand=Hand)
"""Stands for the game of a view that does not tell which it is."""
DRAWN = (View, Outcome, HandResult, Standing, *_PICTURES, *_MOVES)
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


def draw(
    what: object,
    *,
    names: Sequence[str] = (),
    language: str | None = None,
    game: str | AnyGame | None = None,
) -> Picture:
    """A picture of cards (`"rKAE gP"`, `"wood wild"` or a list), a move, a meld, a counted hand,
    a view, a hand's outcome or a table's standing. Name the `game` if it is not built in.

    >>> draw("wood 火", language="en")
    wood fire
    """
    language = language or default_language()
    if isinstance(what, HandResult):
        names = names or result_names(Words(language), what)
    elif isinstance(what, Standing):
        names = names or what.names
    words = Words(language, names)
    return Picture(
        h(
            "div",
            "root picture",
            _drawing(what, words, load_game(game) if game else None),
            lang=words.language,
        )
    )


def _drawing(what: object, words: Words, game: AnyGame | None) -> Child:
    name = game.name if game else None
    if isinstance(what, View):
        built_in = (each for each in GAMES.values() if look_of(each.name).view is type(what))
        state = BoardState(game or next(built_in, _UNNAMED), names=words.names, playable=False)
        state.show(what)
        return h("div", "compact", draw_table(state, words.language))
    if isinstance(what, HandResult):
        what = what.outcome
    if isinstance(what, Outcome):
        return h("div", "panel", settlement(words, what.scores, what.cards, name))
    if isinstance(what, Standing):
        return h("div", "panel", scores(words, what))
    if type(what) in _PICTURES:
        return h("div", "panel", _PICTURES[type(what)](words, what))
    if isinstance(what, list | tuple):
        what = " ".join(what)
    faces = _read(what, game) if isinstance(what, str) else getattr(what, "cards", None)
    if faces is None:
        raise TypeError(f"cannot draw {type(what).__name__}")
    return h("div", "spread", [card(words, face, game=name) for face in faces])


def _read(text: str, game: AnyGame | None) -> Sequence[str]:
    """Cards in this game's notation, or else in that of any built-in game."""
    reasons = {}
    for each in [game] if game else GAMES.values():
        if read := look_of(each.name).read_cards:
            try:
                return read(text)
            except NotationError as error:
                reasons[each.name] = error
        elif unknown := [face for face in text.split() if face not in each.deck]:
            reasons[each.name] = NotationError("board.not-in-deck", cards=unknown)
        else:
            return text.split()
    if game:
        raise reasons[game.name]
    all_of_them = Event(" ".join(f"{{{name}}}" for name in reasons), reasons)
    raise NotationError("board.no-cards", why=all_of_them)


def as_html(what: Any) -> str | None:
    # A word such as "pass" has no cards, and is better left as text.
    return None if type(what) in _MOVES and not what.cards else draw(what).html
