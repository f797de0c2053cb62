"""What may be played on what, what it leaves for the next player, and when it is a bluff."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Literal, TypeAlias

from msgspec import Struct

from paizhuo.engine.five_elements.cards import (
    CONTROLLER,
    ELEMENTS,
    MOTHER,
    RELATIONS,
    VALUES,
    VICTIM,
    points,
)
from paizhuo.engine.five_elements.moves import CHALLENGE, DRAW, STOP, Move
from paizhuo.engine.game import HouseRule
from paizhuo.engine.hand import Settings
from paizhuo.engine.requests import Face

RULES = tuple(
    f"five-elements.{name}"
    for group in (
        ("deck", "cycles", "seating", "deal"),
        ("answer", "relation", "wild", "taiji", "insult", "matched-set", "full-house", "rank"),
        ELEMENTS,
        ("pot", "penalty", "last-resort", "challenge", "alarm", "time"),
        ("going-out", "reshuffle", "scoring", "forfeit"),
    )
    for name in group
)
HOUSE_RULES = (
    HouseRule("matched_set", ("grows", "clears"), "grows"),
    HouseRule("wood_earth", ("immediate", "answerable"), "immediate"),
)

HAND_SIZE = 8
LARGEST_SET = 4
ALARM_PENALTY = 2
MAX_RESHUFFLES = 3
UNSEEN_VALUE = max(VALUES.values())
"""What a card counts when its holder never shows it, and in a forfeit."""

Kind: TypeAlias = Literal[
    "answer", "matched-set", "relation", "wild", "taiji", "insult", "full-house"
]
"""What a play is, by the name of its rule."""

NATURAL = ("answer", "matched-set")
PARTING = ("wild", "taiji", "insult", "full-house")
"""The last plays of a winner for which the next player still draws the pot."""


class Facing(Struct, frozen=True, cache_hash=True):
    """What the next play must answer."""

    kind: str
    """One of element, set, generate, control, wild, taiji and full-house."""
    element: Face = ""
    """The element faced, or that a relation card is about, or that a wild named."""
    count: int = 1

    @property
    def answers(self) -> tuple[Face, ...]:
        """The elements of which `count` cards are a natural answer: the mother comes first."""
        element = self.element
        if self.kind in ("element", "set"):
            return MOTHER[element], CONTROLLER[element]
        if self.kind in RELATIONS:
            return ((MOTHER if self.kind == "generate" else CONTROLLER)[element],)
        return (element,) if self.kind == "wild" else ()

    @property
    def insult(self) -> tuple[Face, ...]:
        """The cards that would insult it, if any can."""
        if self.kind in ("element", "set", *RELATIONS) and self.count < LARGEST_SET:
            return (VICTIM[self.element],) * (self.count + 1)
        return ()

    @property
    def functions(self) -> tuple[Face, ...]:
        """The function cards that may be played on it."""
        floor = {"taiji": VALUES["taiji"], "full-house": len(ELEMENTS)}.get(self.kind, self.count)
        return tuple(card for card in (*RELATIONS, "wild", "taiji") if VALUES[card] >= floor)


SINGLE = {element: Facing("element", element) for element in ELEMENTS}


class Play(Struct, frozen=True):
    """One way to answer a `Facing`."""

    move: Move
    alarmed: Move
    kind: Kind
    value: int
    leaves: Facing


def _plays(facing: Facing) -> Iterator[tuple[Move, Kind, Facing]]:
    count = facing.count
    for element in facing.answers:
        if count == 1:
            yield Move((element,)), "answer", SINGLE[element]
        else:
            yield Move((element,) * count), "matched-set", Facing("set", element, count)
    for card in facing.functions:
        if card in RELATIONS:
            about = facing.answers[0] if facing.kind in RELATIONS else facing.element
            yield Move((card,)), "relation", Facing(card, about)
        elif card == "wild":
            for element in ELEMENTS:
                yield Move((card,), element), "wild", Facing(card, element)
        else:
            yield Move((card,)), "taiji", Facing(card)
    if cards := facing.insult:
        yield Move(cards), "insult", Facing("set", cards[0], len(cards))
    yield Move(ELEMENTS), "full-house", Facing("full-house")


@cache
def plays(facing: Facing) -> tuple[Play, ...]:
    """Every play that answers `facing`: natural answers, function cards, then combinations."""
    return tuple(
        Play(move, move.with_alarm(), kind, points(move.cards), leaves)
        for move, kind, leaves in _plays(facing)
    )


@cache
def plays_by_move(facing: Facing) -> Mapping[Move, Play]:
    return {move: play for play in plays(facing) for move in (play.move, play.alarmed)}


def open_plays(facing: Facing, cards: Sequence[Face]) -> list[Play]:
    """The plays for which a hand has the cards, in the order of `plays`."""
    return [play for play in plays(facing) if _holds(cards, play.move.cards)]


def _holds(cards: Sequence[Face], wanted: Sequence[Face]) -> bool:
    return all(cards.count(face) >= wanted.count(face) for face in wanted)


def open_moves(facing: Facing, cards: Sequence[Face]) -> list[Move]:
    """The moves of `open_plays`, each with the alarm if it leaves one card."""
    return [
        play.alarmed if len(cards) - len(play.move.cards) == 1 else play.move
        for play in open_plays(facing, cards)
    ]


def passed_over(facing: Facing, play: Play, options: Sequence[Play]) -> Play | None:
    """The play among a hand's `options` that makes this one a bluff, if it is one.

    Options come in order of precedence, so only the first can matter.
    """
    first = options[0]
    if play.kind in NATURAL or first.kind == play.kind:
        return None
    if first.kind in NATURAL or play.kind == "full-house":
        return first
    if play.kind == "insult" and (first.kind == "relation" or facing.kind != "element"):
        return first
    return None


class TurnState(Struct, frozen=True):
    """What the seat to move is up against: the play to answer, the pot, and any challenge."""

    facing: Facing
    element: Face
    """The last element played alone or as a set, which is faced again after a penalty."""
    pot: int = 0
    stake: int = 0
    """What the loser of a challenge would draw, or 0 if there is nothing to challenge."""
    again: bool = False
    """Whether this is fire's extra play."""
    strike: Face | None = None
    """The wood or earth that, under `wood_earth=answerable`, strikes unless it is answered."""

    @property
    def penalty(self) -> int:
        return self.pot or 1

    def actions(self) -> tuple[Move, ...]:
        """The moves that lay no cards. The first is made when time runs out."""
        if self.again:
            return (STOP,)
        return (DRAW, CHALLENGE) if self.stake else (DRAW,)

    def after(self, play: Play, settings: Settings) -> "TurnState":
        kind, element = play.kind, play.leaves.element
        if kind == "answer":
            if element in ("wood", "earth") and settings["wood_earth"] == "answerable":
                return TurnState(play.leaves, element, strike=element)
            return AGAIN if element == "fire" else PLAIN[element]
        pot = self.pot + play.value
        if kind != "matched-set":
            last = element if kind == "insult" else self.element
            return TurnState(play.leaves, last, pot, pot + play.value)
        if settings["matched_set"] == "clears":
            return PLAIN[element]
        return TurnState(play.leaves, element, pot)

    def cleared(self) -> "TurnState":
        """After a penalty, a challenge or a stop."""
        return PLAIN[self.element]


PLAIN = {element: TurnState(SINGLE[element], element) for element in ELEMENTS}
AGAIN = TurnState(SINGLE["fire"], "fire", again=True)
