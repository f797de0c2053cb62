"""Positions written as text: the plays open after a run, and a table set up in mid-hand."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from random import Random

from msgspec import Struct

from paizhuo.engine.errors import NotationError, Refusal
from paizhuo.engine.five_elements import reasons
from paizhuo.engine.five_elements.cards import COPIES, DECK, ELEMENTS, in_order
from paizhuo.engine.five_elements.game import GAME
from paizhuo.engine.five_elements.hand import FiveElements
from paizhuo.engine.five_elements.moves import Move, read_cards, read_moves
from paizhuo.engine.five_elements.rules import (
    MAX_RESHUFFLES,
    PLAIN,
    Facing,
    open_plays,
    passed_over,
    plays_by_move,
)
from paizhuo.engine.five_elements.view import Pile, Turn, View
from paizhuo.engine.hand import Settings
from paizhuo.engine.local import LocalDealer
from paizhuo.engine.requests import Face
from paizhuo.engine.view import Event


class Answer(Struct, frozen=True):
    """A play open to a hand. It carries no alarm, and `reason` says why it is a bluff."""

    play: Move
    kind: str
    bluff: bool
    label: Event
    reason: Event | None


class Answers(Struct, frozen=True):
    """What `answers` finds: the plays open to a hand, and what that hand faces."""

    pot: int
    plays: tuple[Answer, ...]
    facing: Facing
    situation: Event
    cards: tuple[Face, ...]


class _Run:
    """Moves followed from the card turned up, without knowing who made them."""

    def __init__(self, text: str, settings: Settings) -> None:
        moves = list(read_moves(text))
        if not moves or len(moves[0].cards) != 1 or moves[0].cards[0] not in ELEMENTS:
            raise NotationError("five-elements.notation.start")
        self.top = moves[0].without_alarm()
        self.faced = self.state = PLAIN[self.top.cards[0]]
        self.laid = list(self.top.cards)
        self.picks: list[int] = []
        """For each card that earth took back, how many of `laid` it could choose from."""
        for number, move in enumerate(moves[1:], 2):
            try:
                self._follow(move, settings)
            except Refusal as refusal:
                reason = Event(refusal.code, refusal.params)
                raise NotationError(
                    "five-elements.notation.run", number=number, move=str(move)[:40], reason=reason
                ) from refusal

    def _follow(self, move: Move, settings: Settings) -> None:
        before = self.state
        if before.again and move.action == "draw":
            # A run need not say that the player of the fire stopped.
            before = before.cleared()
        reasons.check(before, move)
        if move.cards:
            play = plays_by_move(before.facing)[move]
            self.faced, self.state = before, before.after(play, settings)
            self.top = play.move
            self.laid += move.cards
            picked = move.cards == ("earth",) and not self.state.strike
        else:
            self.state = before.cleared()
            picked = before.strike == "earth"
        if picked:
            self.picks.append(len(self.laid) - 1)

    def check_copies(self, hand: Sequence[Face]) -> None:
        """Refuse more copies than the deck has, but for those that earth could have returned."""
        cards = [*self.laid, *hand]
        picks = list(self.picks)
        used: Counter[Face] = Counter()
        for place, card in enumerate(cards):
            used[card] += 1
            if (extra := used[card] - COPIES[card]) > 0:
                # The earliest pick that fits leaves the wider ones for other cards.
                fits = (n for n in picks if n < place and cards[:n].count(card) >= extra)
                if (pick := next(fits, None)) is None:
                    raise _too_many(card, cards.count(card))
                picks.remove(pick)


def _too_many(card: Face, found: int) -> NotationError:
    return NotationError(
        "five-elements.notation.copies", card=card, found=found, copies=COPIES[card]
    )


def answers(text: str, rules: Mapping[str, object] | None = None) -> Answers:
    """The plays open to a hand, from `PLAYS / HAND`. Bad text raises `NotationError`.

    >>> found = answers("metal generate wood+wood / metal metal wild")
    >>> found.pot, [str(answer.play) for answer in found.plays if not answer.bluff]
    (4, ['metal+metal'])
    """
    settings = GAME.settings(rules)
    parts = text.replace("／", "/").split("/")
    if len(parts) != 2:
        raise NotationError("five-elements.notation.slash")
    run, cards = _Run(parts[0], settings), read_cards(parts[1])
    if not cards:
        raise NotationError("five-elements.notation.empty-hand")
    run.check_copies(cards)
    # After fire the hand may be its player's or the next one's: the same plays are open to both.
    state = run.state.cleared() if run.state.again else run.state
    options = open_plays(state.facing, cards)
    found = []
    for play in options:
        passed = passed_over(state.facing, play, options)
        reason = reasons.bluff(passed) if passed else None
        label = reasons.label(state, play.move)
        found.append(Answer(play.move, play.kind, passed is not None, label, reason))
    return Answers(state.pot, tuple(found), state.facing, reasons.faced(state), cards)


def position(
    hands: Sequence[str | int],
    run: str = "metal",
    *,
    turn: int = 0,
    clockwise: bool = True,
    again: bool = False,
    stock: str = "",
    stock_size: int | None = None,
    discards: str = "",
    reshuffles: int = 0,
    picks: Iterable[int] = (),
    rules: Mapping[str, object] | None = None,
    seed: int | str = 0,
) -> LocalDealer[Move, View]:
    """A hand in mid-play, with the seats in their own order and `turn` to move.

    Each of `hands` is its cards, or a number of cards to take by chance. `run` has been played
    and its effects are over; the seat before `turn` made its last play, and held those cards
    besides its hand. With `again`, that play was `turn`'s own fire. `stock` is the top of the
    stock, top card first, and `discards` lie under the run, bottom card first. Cards that
    `stock_size` leaves over lie under those. `picks` are earth's next picks, counted from the
    bottom of the discards.

    >>> table = position(["earth taiji wood", 5, 5], "metal")
    >>> table.view(0).moves
    (<Move earth>, <Move taiji>, <Move draw>)
    """
    seats, settings, rng = len(hands), GAME.settings(rules), Random(seed)
    GAME.check_seats(seats)
    played = _Run(run, settings)
    if turn not in range(seats) or reshuffles not in range(MAX_RESHUFFLES + 1):
        raise ValueError(f"turn must be a seat, and reshuffles at most {MAX_RESHUFFLES}")
    if again and not played.state.again:
        raise ValueError("again needs a run that ends with a lone fire being played")
    state = played.state.cleared() if played.state.again and not again else played.state

    written = [read_cards(hand) if isinstance(hand, str) else () for hand in hands]
    top, pile = read_cards(stock), [*read_cards(discards), *played.laid]
    spare = _spare([*(card for hand in written for card in hand), *top, *pile], rng)
    chance = [0 if isinstance(hand, str) else hand for hand in hands]
    if not all(cards or count > 0 for cards, count in zip(written, chance, strict=True)):
        raise NotationError("five-elements.notation.empty-hand")
    under = len(spare) - sum(chance) if stock_size is None else stock_size - len(top)
    if not 0 <= under <= len(spare) - sum(chance):
        raise ValueError("the deck cannot fill these hands and this stock")
    held = [
        [*cards, *(spare.pop() for _ in range(n))] for cards, n in zip(written, chance, strict=True)
    ]
    pile = spare[under:] + pile
    faces = dict(
        enumerate([*(card for hand in held for card in hand), *pile, *top, *spare[:under]])
    )

    def start() -> FiveElements:
        hand = FiveElements(seats, settings)
        hand.held = [tuple(hand.new_slots(len(cards))) for cards in held]
        hand.discards = hand.new_slots(len(pile))
        hand.stock = hand.new_slots(len(top) + under)
        hand.public = dict(zip(hand.discards, pile, strict=True))
        hidden = tuple(slot for slot in faces if slot not in hand.public)
        hand.piles = (Pile(hidden, in_order(hand.faces(hidden, faces))),)
        hand.reshuffles = reshuffles
        hand.dealer, hand.turn, hand.clockwise = seats - 1, turn, clockwise
        hand.state, hand.top = state, played.top
        if state.stake:
            accused = (turn - (1 if clockwise else -1)) % seats
            laid = tuple(hand.discards[-len(played.top.cards) :])
            before = (*hand.held[accused], *laid)
            hand.turns = (Turn(accused, played.faced.facing, played.top, before, laid),)
        return hand

    return LocalDealer(start, rng, faces, [[pick] for pick in picks])


def _spare(cards: Sequence[Face], rng: Random) -> list[Face]:
    """The rest of the deck, shuffled."""
    used = Counter(cards)
    for card, count in used.items():
        if count > COPIES[card]:
            raise _too_many(card, count)
    spare = list((Counter(DECK) - used).elements())
    rng.shuffle(spare)
    return spare
