"""Matches in memory, and a small game that keeps protocol tests quick."""

import time
from collections import Counter
from typing import NamedTuple

from paizhuo.engine import Game, NotationError, Outcome, Refusal, View
from paizhuo.engine.hand import Hand
from paizhuo.widgets.text.words import LANGUAGES, Words

DECK = tuple("1122334455")
WAIT = 60


class Word(NamedTuple):
    text: str

    @property
    def cards(self):
        return (self.text,) if self.text in DECK else ()

    def __str__(self):
        return self.text


def read_word(text):
    if text not in (*DECK, "high", "low"):
        raise NotationError("table.error.no-such-move")
    return Word(text)


class Pips(Hand):
    """A third game, which makes every request that a dealer serves.

    Each seat gets two cards and bets, sealed, on the card turned up. From a seat picked by toss,
    each lays a card. The first tells all whether its other card is high, and shows it to the
    second. The laid cards are shuffled and dealt back. Pips in hand score, and a good bet scores 5.
    """

    betting = False

    def play(self):
        seats = range(self.seats)
        stock = yield from self.shuffle(DECK)
        yield from self.deal({seat: stock[2 * seat : 2 * seat + 2] for seat in seats})
        self.begin()
        self.betting = True
        bets = yield from self.sealed(seats)
        self.betting = False
        turned = yield from self.open(stock[-1])
        self.right = [(bets[seat].text == "high") == (turned > "3") for seat in seats]
        (first,) = yield from self.toss(self.seats)
        laid = []
        for seat in seats:
            move, _ = yield from self.choose((first + seat) % self.seats)
            laid.append(move.text)
        yield from self.declare(first, "high", self.held[first])
        yield from self.declare(first, "high", self.held[first], viewer=(first + 1) % self.seats)
        pile = yield from self.shuffle(laid)
        yield from self.deal({seat: [pile[seat]] for seat in seats})

    def moves(self, seat, cards):
        return [Word(text) for text in (("high", "low") if self.betting else sorted(set(cards)))]

    def check(self, seat, move, cards):
        if self.betting == bool(move.cards):
            raise Refusal("pips.turn", "table.error.no-such-move")

    def not_held(self, face):
        return Refusal("pips.deck", "table.error.no-such-move")

    def default(self, seat, cards):
        return self.moves(seat, cards)[0]

    def fact(self, seat, question, cards):
        return cards[0] > "3"

    def view(self, seat, known, moves=()):
        return View(seat, self.hands_seen(known), tuple(moves), self.outcome)

    def score(self, cards):
        scores = [sum(map(int, c or ())) + 5 * r for c, r in zip(cards, self.right, strict=True)]
        return Outcome(scores.index(max(scores)), tuple(scores), tuple(cards))


PIPS = Game(
    name="pips",
    version=1,
    seats=range(2, 5),
    deck=DECK,
    rules=("pips.deck", "pips.turn"),
    house_rules=(),
    hand=lambda seats, settings, carry: Pips(seats),
    move=read_word,
    bots={"easy": lambda view, rng: rng.choice(view.moves)},
)
ONLY_PIPS = {"pips": PIPS}


def worded(event):
    """An event or a problem in English, once every language has been seen to have it."""
    return {language: Words(language).tell(event) for language in LANGUAGES}["en"]


def eventually(condition):
    deadline = time.monotonic() + WAIT
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def kinds_played(box):
    """Run a sandbox to its end, and count its steps by kind."""
    return Counter(step.kind for step in iter(box.step, None))
