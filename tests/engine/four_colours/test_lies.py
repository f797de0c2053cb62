"""Lies that only a hidden hand contradicts: play goes on, and the audit finds them."""

from random import Random

import pytest

from paizhuo.engine import Refusal
from paizhuo.engine.four_colours import GAME, position
from paizhuo.engine.history import History, Playthrough
from paizhuo.engine.requests import Choose, Declare, Sealed
from support.four_colours import IDLE, say


class Trusting:
    """A dealer that, like a peer in mid-hand, checks only what the table can see."""

    def __init__(self, table):
        self.faces = table.history.faces
        self.run = Playthrough(table.history.start)
        self.hand = self.run.hand

    def call(self, words):
        assert isinstance(self.run.request, Sealed)
        moves = {seat: GAME.move(words.get(seat, "pass")) for seat in self.run.request.seats}
        for seat, move in moves.items():
            self.hand.check(seat, move, None)
        self.run.answer(moves)

    def lay(self, text):
        assert isinstance(self.run.request, Choose)
        seat, move, slots = self.run.request.seat, GAME.move(text), []
        self.hand.check(seat, move, None)
        for card in move.cards:
            unused = (slot for slot in self.hand.held[seat] if slot not in slots)
            slots.append(next(slot for slot in unused if self.faces[slot] == card))
        self.run.answer((move, slots))

    def audit(self):
        history = History(self.run.start, self.run.answers, self.faces)
        lies = {seat: history.audit(seat) for seat in range(self.hand.seats)}
        return {seat: lie.refusal and lie.refusal.rule for seat, lie in lies.items() if lie}


def test_a_pair_chow_under_ten_hu():
    table = Trusting(position(["rR wE gA gK", *IDLE], drawn="rR"))
    table.call({0: "chow"})
    table.lay("chow rR")
    table.lay("discard wE")
    assert table.audit() == {0: "four-colours.pair-chow"}


@pytest.mark.parametrize("word", ["chow", "pong", "kong"])
def test_a_losing_call_that_could_not_be_made(word):
    table = Trusting(position(["wEH gAEH", "rRRRR yK gK wR"], drawn="wR"))
    table.call({0: word, 1: "win"})
    table.lay("win rRRRR yK gK wR")
    assert table.hand.score([None, ()]).winner == 1
    assert table.audit() == {0: f"four-colours.{word}"}


def test_a_claim_that_leaves_only_generals():
    table = Trusting(position(["rRR gK wK", *IDLE], drawn="rR"))
    table.call({0: "pong"})
    table.lay("pong rRR")
    assert table.hand.view(None, {}).phase == "discard"
    assert table.audit() == {0: "four-colours.discard"}


@pytest.mark.parametrize(("hand", "answer"), [("rK rR", False), ("rA rR", True)])
def test_a_false_answer_about_a_foul(hand, answer):
    table = Trusting(position([hand, *IDLE], to_discard=True))
    table.lay("discard rR")
    assert isinstance(table.run.request, Declare)
    table.run.answer(answer)
    assert table.audit() == {0: None}


def test_a_false_win_is_refused_as_soon_as_it_is_shown():
    table = Trusting(position(["rRRRR yK gK wR gA", *IDLE], drawn="wR"))
    table.call({0: "win"})
    with pytest.raises(Refusal) as caught:
        table.lay("win rRRRR yK gK wR gA")
    assert "the green adviser is loose" in say(caught.value)


@pytest.mark.parametrize("seed", range(6))
def test_check_accepts_exactly_the_listed_moves(seed):
    rng = Random(seed)
    table = position(
        [None] * (2 + seed % 3),
        to_discard=True,
        seed=seed,
        rules={"soldier_pairs": ("yes", "no")[seed % 2]},
    )
    words = ["pass", "chow", "pong", "kong", "win", "discard"]
    while table.outcome is None:
        seat = table.waiting[0]
        cards, listed = table.cards(seat), table.moves(seat)
        offer = table.view(None).offer
        near = [card for card in cards if offer and (card[0] == offer.card[0] or card[1] == "P")]
        tried = [*words, " ".join(["win", *cards])]
        for pool in (cards, near, near, near):
            some = rng.sample(pool, min(len(pool), rng.randint(1, 3)))
            tried += [" ".join([word, *some]) for word in ("chow", "pong", "discard")]
        for move in {*listed, *map(GAME.move, tried)}:
            if move in listed:
                table.hand.check(seat, move, None)
                table.hand.check(seat, move, cards)
            else:
                with pytest.raises(Refusal):
                    table.hand.check(seat, move, cards)
        table.act(seat, GAME.bots["easy"](table.view(seat), rng))
