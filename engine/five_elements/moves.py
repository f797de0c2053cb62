"""Moves, and their notation in both directions."""

import re
from collections.abc import Iterator
from typing import Literal, TypeAlias

from msgspec import Struct, structs

from paizhuo.engine.errors import NotationError
from paizhuo.engine.five_elements.cards import ELEMENTS, FACES, in_order
from paizhuo.engine.game import tidy
from paizhuo.engine.requests import Face

Action: TypeAlias = Literal["play", "draw", "stop", "challenge"]

MAX_TEXT = 10_000


class Move(Struct, frozen=True, cache_hash=True):
    """Cards laid, in deck order whatever order they came in, or an action that lays none."""

    cards: tuple[Face, ...] = ()
    named: Face | None = None
    """The element that a wild names."""
    alarm: bool = False
    action: Action = "play"

    def __post_init__(self) -> None:
        for card in self.cards:
            if card not in FACES:
                raise _unknown(card)
        structs.force_setattr(self, "cards", in_order(self.cards))
        if self.named is not None and (self.cards != ("wild",) or self.named not in ELEMENTS):
            raise NotationError("five-elements.notation.naming")
        if self.action != "play" and (self.cards or self.alarm):
            raise NotationError("five-elements.notation.alone", word=self.action)
        if self.action == "play" and not self.cards:
            raise NotationError("five-elements.notation.one-move")

    def __str__(self) -> str:
        if self.action != "play":
            return self.action
        return "+".join(self.cards) + (f":{self.named}" if self.named else "") + "!" * self.alarm

    def __repr__(self) -> str:
        return f"<Move {self}>"

    def without_alarm(self) -> "Move":
        """The same play by someone who forgets the alarm."""
        return Move(self.cards, self.named) if self.alarm else self

    def with_alarm(self) -> "Move":
        return Move(self.cards, self.named, True) if self.cards else self


DRAW = Move(action="draw")
STOP = Move(action="stop")
CHALLENGE = Move(action="challenge")

_CHINESE = {
    "metal": "金",
    "wood": "木",
    "water": "水",
    "fire": "火",
    "earth": "土",
    "generate": "生",
    "control": "克 剋 尅",
    "wild": "万能 萬能",
    "taiji": "太极 太極",
    "draw": "认罚 認罰",
    "stop": "停手",
    "challenge": "审判 審判",
}
_ENGLISH = {word: english for english, words in _CHINESE.items() for word in words.split()}
_ACTIONS = {str(move): move for move in (DRAW, STOP, CHALLENGE)}


def _unknown(word: str) -> NotationError:
    return NotationError("five-elements.notation.card", word=word[:40], choices=FACES)


def _words(text: str) -> list[str]:
    """Typed text as one English word for each card of a hand or move of a run."""
    if len(text) > MAX_TEXT:
        raise NotationError("five-elements.notation.long", limit=MAX_TEXT)
    # Chinese needs no spaces between names, so each name brings its own.
    text = re.sub("|".join(_ENGLISH), lambda name: f" {_ENGLISH[name[0]]} ", tidy(text))
    text = " ".join(re.sub("[,、;。]", " ", text).split())
    return re.sub(" ?([+:]) ?", r"\1", text).replace(" !", "!").split()


def _move(word: str) -> Move:
    if word in _ACTIONS:
        return _ACTIONS[word]
    cards, colon, named = word.removesuffix("!").partition(":")
    faces = tuple(cards.split("+"))
    for face in faces:
        if face in _ACTIONS:
            raise NotationError("five-elements.notation.alone", word=face)
        if not face:
            raise NotationError("five-elements.notation.gap", word=word[:40])
    return Move(faces, named if colon else None, word.endswith("!"))


def read_moves(text: str) -> Iterator[Move]:
    return map(_move, _words(text))


def read_move(text: str) -> Move:
    """One move: `earth`, `wood+wood`, `wild:fire`, `metal!` (with the alarm), `draw`..."""
    moves = list(read_moves(text))
    if len(moves) != 1:
        raise NotationError("five-elements.notation.one-move")
    return moves[0]


def read_cards(text: str) -> tuple[Face, ...]:
    """Card names, in the order written."""
    words = _words(text)
    for word in words:
        if word not in FACES:
            if word.partition("+")[0].partition(":")[0] in FACES:
                raise NotationError("five-elements.notation.bare", word=word[:40])
            raise _unknown(word)
    return tuple(words)
