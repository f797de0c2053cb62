"""Hands set up in mid-play from notation."""

from collections.abc import Sequence
from random import Random

from paizhuo.engine.errors import NotationError
from paizhuo.engine.four_colours.cards import (
    GENERALS,
    HAND_SIZE,
    WHOLE_DECK,
    pack,
    unpack,
)
from paizhuo.engine.four_colours.hand import FourColours
from paizhuo.engine.four_colours.holding import Holding, Offer
from paizhuo.engine.four_colours.melds import Move
from paizhuo.engine.four_colours.notation import Line, check_copies, read_line
from paizhuo.engine.four_colours.rules import Rules
from paizhuo.engine.four_colours.view import FourColoursView
from paizhuo.engine.local import LocalDealer
from paizhuo.engine.requests import Face


def _error(reason: str, /, **params: object) -> NotationError:
    return NotationError(f"four-colours.position.{reason}", **params)


def _read_seat(text: str, seat: int, discards: bool, rules: Rules) -> Line:
    line = read_line(text, rules)
    holding = Holding.of(line.cards, line.table, rules)
    if line.winning:
        raise _error("winning-card", seat=seat)
    if not line.cards or holding.fouls() or (discards and not holding.can_discard()):
        raise _error("unplayable", seat=seat)
    if len(line.every_card()) > HAND_SIZE + discards:
        raise _error("too-many", seat=seat)
    return line


def set_up(
    hands: Sequence[str | None],
    *,
    rules: Rules,
    turn: int,
    dealer: int,
    offers: Sequence[Offer],
    discards: bool,
    top: Sequence[Face],
    left: int | None,
    dead: Sequence[Face],
    rng: Random,
) -> LocalDealer[Move, FourColoursView]:
    """The work of `position`, whose text explains the arguments."""
    seats = len(hands)
    if turn not in range(seats) or dealer not in range(seats):
        raise _error("seat", high=seats - 1)
    offer = offers[0] if offers else None
    if len(offers) + discards > 1 or (offer and offer.card in GENERALS and not offer.drawn):
        raise _error("offer")
    written = {
        seat: _read_seat(text, seat, discards and seat == turn, rules)
        for seat, text in enumerate(hands)
        if text is not None
    }
    named = [card for line in written.values() for card in line.every_card()]
    named += [*top, *dead, *([offer.card] if offer else [])]
    check_copies(named)
    rest = unpack(WHOLE_DECK - pack(named))
    rng.shuffle(rest)

    sizes = {s: HAND_SIZE + (discards and s == turn) for s in range(seats) if s not in written}
    most = len(top) + len(rest) - sum(sizes.values()) - rules.dead_cards
    left = most if left is None else left
    if not len(top) <= left <= most:
        raise _error("stock")
    dealt = {s: Line(tuple(rest.pop() for _ in range(n)), (), None) for s, n in sizes.items()}
    lines = [(written | dealt)[seat] for seat in range(seats)]
    pile = [*top, *rest]
    pile, surplus = pile[: left + rules.dead_cards], pile[left + rules.dead_cards :]
    in_hands = [card for line in lines for card in line.cards]

    def start() -> FourColours:
        hand = FourColours(seats, rules, dealer)
        hand.held = [tuple(hand.new_slots(len(line.cards))) for line in lines]
        hand.set_stock(hand.new_slots(len(pile)))
        hand.melds = tuple(line.table for line in lines)
        hand.dead = (*surplus, *dead)
        hand.hidden = pack([*in_hands, *pile, *([offer.card] if offer else [])])
        hand.turn, hand.phase = turn, "discard" if discards else "draw"
        hand.opening = discards and turn == dealer and not hand.dead and not any(hand.melds)
        if offer:
            hand.put_on_offer(offer)
        return hand

    return LocalDealer(start, rng, dict(enumerate([*in_hands, *pile])))
