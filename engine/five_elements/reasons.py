"""The rules put as catalogue keys: why a move is refused, what is faced, what a move does."""

from typing import Any

from paizhuo.engine.errors import Refusal
from paizhuo.engine.five_elements.cards import ELEMENTS, RELATIONS, VALUES, VICTIM
from paizhuo.engine.five_elements.moves import Move
from paizhuo.engine.five_elements.rules import (
    LARGEST_SET,
    Facing,
    Play,
    TurnState,
    plays_by_move,
)
from paizhuo.engine.view import Event


def refusal(rule: str, code: str, /, **params: Any) -> Refusal:
    return Refusal(f"five-elements.{rule}", f"five-elements.refusal.{code}", **params)


def check(state: TurnState, move: Move) -> None:
    """Raise `Refusal` unless a seat that holds the move's cards may make it."""
    if move.cards:
        if move not in plays_by_move(state.facing):
            raise _misshapen(move) or _no_answer(state.facing, move)
    elif move not in state.actions():
        if move.action == "stop":
            raise refusal("fire", "stop")
        if move.action == "draw":
            raise refusal("fire", "draw")
        natural = state.facing.kind == "set"
        raise refusal("challenge", "challenge-natural" if natural else "challenge-nothing")


def _misshapen(move: Move) -> Refusal | None:
    """Why these cards are no play on anything."""
    cards, faces = move.cards, set(move.cards)
    if len(cards) == 1:
        return refusal("wild", "unnamed") if faces == {"wild"} and not move.named else None
    if not faces <= set(ELEMENTS):
        return refusal("rank", "function-alone", card=cards[-1])
    if len(faces) == 1:
        return refusal("matched-set", "large-set") if len(cards) > LARGEST_SET else None
    return refusal("matched-set", "mixed") if len(faces) == 2 else refusal("full-house", "house")


def _no_answer(facing: Facing, move: Move) -> Refusal:
    """Why a well-formed play does not answer this."""
    card, laid = move.cards[0], len(move.cards)
    terms = {"card": card, **_terms(facing)}
    if facing.kind in ("taiji", "full-house"):
        return refusal(facing.kind, facing.kind)
    if card not in ELEMENTS:
        return refusal("rank", "rank", value=VALUES[card], cards=facing.functions, **terms)
    if facing.kind == "wild":
        return refusal("wild", "wild", **terms)
    if laid > 1 and card == VICTIM[facing.element]:
        if not facing.insult:
            return refusal("insult", "insult-four", **terms)
        return refusal("insult", "insult-size", needed=len(facing.insult), laid=laid, **terms)
    if facing.kind in RELATIONS:
        if laid > 1 and card not in facing.answers:
            return refusal("insult", "insult-relation", victim=facing.insult[0], **terms)
        return refusal("relation", facing.kind, **terms)
    if facing.kind == "set":
        return refusal("matched-set", "set", **terms)
    if card in facing.answers:
        return refusal("answer", "one-card", **terms)
    return refusal("answer", "same" if card == facing.element else "answer", **terms)


def _terms(facing: Facing) -> dict[str, Any]:
    names = ("mother", "controller") if len(facing.answers) == 2 else ("demanded",)
    answers = dict(zip(names, facing.answers, strict=False))
    return {"element": facing.element, "size": facing.count, **answers}


def faced(state: TurnState) -> Event:
    """What is faced, what answers it and why, and what not answering costs."""
    facing = Event(f"five-elements.facing.{state.facing.kind}", _terms(state.facing))
    if state.again:
        return Event("five-elements.cost.again", {"facing": facing})
    if state.strike == "earth":
        return Event("five-elements.cost.earth", {"facing": facing})
    code = "five-elements.cost.pot" if state.pot else "five-elements.cost.one"
    return Event(code, {"facing": facing, "pot": state.pot})


def play_terms(play: Play) -> dict[str, Any]:
    """The parameters of every message about a play."""
    cards = play.move.cards
    return {"cards": cards, "card": cards[0], **_terms(play.leaves), "size": len(cards)}


def label(state: TurnState, move: Move) -> Event:
    """A legal move in a few words, for a button or a numbered list."""
    if not move.cards:
        if move.action == "draw" and state.strike == "earth":
            return Event("five-elements.label.pick")
        count = state.stake if move.action == "challenge" else state.penalty
        return Event(f"five-elements.label.{move.action}", {"count": count})
    play = plays_by_move(state.facing)[move]
    words = Event(f"five-elements.label.{play.kind}", play_terms(play))
    return Event("five-elements.label.alarm", {"play": words}) if move.alarm else words


def bluff(passed: Play) -> Event:
    """Why a play is a bluff, given the one that should have come first."""
    return Event("five-elements.bluff.held", {"cards": passed.move.cards})
