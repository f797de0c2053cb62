"""Seating, the deal, effects, penalties and the end of a hand."""

from collections import Counter
from functools import partial
from random import Random

import pytest

from paizhuo.engine import LocalDealer, Refusal
from paizhuo.engine.absence import settle
from paizhuo.engine.five_elements import DRAW, ELEMENTS, GAME, STOP, position
from paizhuo.engine.five_elements.rules import SINGLE
from paizhuo.engine.history import Playthrough
from paizhuo.engine.requests import Declare, Toss
from support.five_elements import play, sizes, told

HOUSE = "metal+wood+water+fire+earth"
ANSWERABLE = {"wood_earth": "answerable"}


def scripted(seats, faces=None, tosses=()):
    return LocalDealer(partial(GAME.hand, seats, GAME.settings(), None), Random(0), faces, tosses)


def test_players_sit_in_element_order_and_the_first_deals():
    # Earth, metal, water and metal: each pick counts among the cards that are left.
    table = scripted(4, tosses=[[79, 0, 31, 14]])
    view = table.view(None)
    assert (view.order, view.dealer, view.turn, view.clockwise) == ((1, 3, 2, 0), 1, 3, True)
    assert sizes(table) == [8] * 4
    assert Playthrough(table.history.start).request == Toss((80, 79, 78, 77))


def test_the_seats_stay_and_the_deal_rotates():
    table = scripted(3, tosses=[[79, 0, 31]])
    dealers = []
    for seed in range(3):
        table = LocalDealer.deal(GAME, 3, seed=seed, after=table)
        assert table.view(None).order == (1, 2, 0)
        dealers.append(table.view(None).dealer)
    assert dealers == [2, 0, 1]
    assert "seated" in told(LocalDealer.deal(GAME, 2, seed=0, after=table))


@pytest.mark.parametrize("element", ELEMENTS)
def test_the_card_turned_up_covers_function_cards_and_has_no_effect(element):
    table = scripted(3, {24: "taiji", 25: "wild", 26: element}, [[0, 20, 40]])
    view = table.view(1)
    assert view.discards == ("taiji", "wild", element)
    assert (view.facing, view.pot, view.turn, view.clockwise) == (SINGLE[element], 0, 1, True)
    assert (sizes(table), view.stock, view.moves[-1]) == ([8, 8, 8], 79, DRAW)


def test_a_stock_without_an_element_is_dealt_again():
    table = scripted(10, dict(enumerate(GAME.deck)))
    view = table.view(0)
    assert (told(table).count("redeal"), told(table).count("dealt")) == (1, 1)
    assert (sizes(table), view.stock + len(view.discards)) == ([8] * 10, 26)


@pytest.mark.parametrize(
    ("run", "card", "seats", "turn", "held"),
    [
        ("wood", "metal", 4, 3, [3, 3, 3, 3]),
        ("wood", "metal", 2, 1, [3, 3]),
        ("fire", "wood", 4, 2, [3, 4, 3, 3]),
        ("fire", "wood", 2, 0, [3, 4]),
        ("fire", "water", 4, 2, [3, 3, 3, 3]),
        ("fire", "water", 2, 0, [3, 3]),
        ("metal", "fire", 4, 0, [3, 3, 3, 3]),
        ("metal", "earth", 4, 2, [3, 4, 3, 3]),
        ("metal", "earth", 2, 0, [3, 4]),
        ("fire generate", "wood", 4, 2, [3, 4, 3, 3]),
        ("fire wild:water", "water", 4, 2, [3, 3, 3, 3]),
    ],
)
def test_an_element_alone_acts(run, card, seats, turn, held):
    table = position([f"{card} taiji taiji taiji", *["生 生 克"] * (seats - 1)], run)
    view = play(table, card)
    assert (view.turn, sizes(table), view.facing, view.pot) == (turn, held, SINGLE[card], 0)
    assert view.clockwise == (card != "metal")


@pytest.mark.parametrize("rule", ["grows", "clears"])
@pytest.mark.parametrize("card", ELEMENTS)
def test_a_set_has_no_effect(card, rule):
    run = {"metal": "metal 木+木", "wood": "water 火+火", "water": "water 火+火"}.get(
        card, "火 金+金"
    )
    table = position([f"{card} {card} 生 生", 3, 3], run, rules={"matched_set": rule})
    view = play(table, f"{card}+{card}")
    assert (view.turn, view.clockwise, sizes(table), view.challenge) == (1, True, [2, 3, 3], None)
    assert (view.facing.count, view.pot) == ((2, 4) if rule == "grows" else (1, 0))


def test_fire_plays_again_or_stops_for_nothing():
    table = position(["fire water taiji taiji", 3, 3], "metal")
    play(table, "fire")
    assert [str(move) for move in table.moves(0)] == ["water", "taiji", "stop"]
    with pytest.raises(Refusal, match="draw"):
        play(table, "draw")
    assert table.hand.default(0, table.cards(0)) == STOP
    view = play(table, "stop")
    assert (view.turn, view.facing, sizes(table)) == (1, SINGLE["fire"], [3, 3, 3])
    assert table.hand.default(1, table.cards(1)) == DRAW


def test_earth_picks_any_discard_but_the_top_one_in_the_open():
    table = position(["earth 生 生", "木", 3], "metal", discards="taiji wild", picks=[1])
    view = play(table, "earth")
    assert (view.hands[1], view.discards) == ((None, "wild"), ("taiji", "metal", "earth"))
    picks = set()
    for seed in range(30):
        table = position(["earth 生 生", "木", 3], "metal", discards="taiji wild", seed=seed)
        picks.add(play(table, "earth").hands[1][1])
    assert picks == {"taiji", "wild", "metal"}


def test_earth_draws_from_the_stock_when_a_reshuffle_has_left_no_discard():
    table = position(["earth 生", "木", 3], "metal", stock_size=0)
    view = play(table, "earth")
    assert told(table)[-2:] == ["reshuffled", "earth-stock"]
    assert (sizes(table), view.discards) == ([3, 2, 3], ("earth",))


@pytest.mark.parametrize(
    ("run", "card", "drawn"), [("fire", "wood", "wild"), ("metal", "earth", "metal")]
)
def test_answerable_wood_and_earth_strike_only_the_unanswered(run, card, drawn):
    def struck():
        table = position(
            [f"{card} 生 生", "taiji 克 克", "克"], run, stock="wild", rules=ANSWERABLE
        )
        assert (play(table, card).turn, sizes(table)) == (1, [2, 3, 1])
        return table

    table = struck()
    assert (play(table, "taiji").turn, sizes(table)) == (2, [2, 2, 1])
    table = struck()
    view = play(table, "draw")
    assert (table.cards(1)[3:], view.turn, view.facing) == ([drawn], 2, SINGLE[card])
    assert view.state.strike is None


@pytest.mark.parametrize(
    ("run", "count", "element"),
    [
        ("metal", 1, "metal"),
        ("metal generate", 2, "metal"),
        ("metal generate control generate", 6, "metal"),
        ("metal wild:fire", 3, "metal"),
        ("metal earth taiji", 4, "earth"),
        ("metal wood+wood taiji", 6, "wood"),
        ("metal wood+wood water+water", 4, "water"),
        (f"water {HOUSE}", 5, "water"),
    ],
)
def test_the_penalty_draws_the_pot_even_with_an_answer_in_hand(run, count, element):
    table = position(["金木水火土", 3, 3], run)
    view = play(table, "draw")
    assert (sizes(table), view.turn) == ([5 + count, 3, 3], 1)
    assert (view.facing, view.pot, view.challenge) == (SINGLE[element], 0, None)


@pytest.mark.parametrize(
    ("other", "held", "turn"), [("earth", [10, 3, 3], 1), ("water", [2, 11, 3], 2)]
)
def test_a_challenge_to_a_lone_taiji_costs_its_loser_eight(other, held, turn):
    table = position([f"{other} wood taiji", 3, 3], "metal")
    challenge = play(table, "taiji").challenge
    assert (challenge.accused, str(challenge.move), challenge.stake) == (0, "taiji", 8)
    view = play(table, "challenge")
    assert (sizes(table), view.turn, view.discards) == (held, turn, ("metal", "taiji"))
    assert (view.facing, view.pot, view.challenge) == (SINGLE["metal"], 0, None)


def test_the_stake_is_the_whole_pot_and_the_last_play_again():
    table = position([3, "water water"], "metal generate control wild:fire")
    play(table, "challenge")
    assert sizes(table) == [13, 2]


def test_only_the_challenger_sees_the_cards_and_only_those_held_at_the_play():
    table = position(["water taiji", 3, 3], "metal", stock="earth fire")
    play(table, "taiji", "challenge")
    assert table.cards(0) == ["water", "earth", "fire"]
    assert table.view(1).verdict.cards == ("water", "taiji")
    assert not table.view(1).verdict.bluff
    assert table.view(1).hands[0] == ("water", None, None)
    for outsider in (2, None):
        assert table.view(outsider).verdict.cards is None
        assert table.view(outsider).hands[0] == (None, None, None)


def test_a_view_taken_while_a_challenge_is_decided_offers_no_second_one():
    table = position(["water taiji", 3], "metal")
    play(table, "taiji", "challenge")
    run = Playthrough(table.history.start)
    for answer in table.history.answers:
        run.answer(answer)
        if run.request == Declare(0, "bluff", (0, 1), viewer=1):
            break
    assert isinstance(run.request, Declare)
    assert run.hand.view(None, {}).challenge is None


def test_the_alarm():
    table = position(["taiji wood", 3], "metal")
    assert str(table.moves(0)[0]) == "taiji!"
    assert (play(table, "taiji!").pot, sizes(table), told(table)[-1]) == (4, [1, 3], "alarm")
    table = position(["taiji wood", 3], "metal")
    assert (play(table, "taiji").pot, sizes(table)) == (4, [3, 3])
    table = position(["taiji wood wood", 3], "metal")
    assert (play(table, "taiji!").pot, sizes(table), told(table)[-1]) == (4, [2, 3], "taiji")
    table = position(["wood wood water", 3], "metal")
    assert str(table.moves(0)[0]) == "wood+wood!"


def test_a_forgotten_alarm_draws_before_the_element_acts():
    table = position(["wood metal", "生", 3], "fire", stock="taiji taiji wild")
    play(table, "wood")
    assert (table.cards(0), table.cards(1)) == (["metal", "taiji", "taiji"], ["generate", "wild"])


@pytest.mark.parametrize(("move", "turn"), [("fire!", 0), ("fire", 1)])
def test_a_forgotten_alarm_forfeits_the_extra_play(move, turn):
    table = position(["fire water", 3], "metal")
    assert play(table, move).turn == turn
    assert (STOP in table.moves(turn)) == (turn == 0)


@pytest.mark.parametrize(
    ("run", "last", "drawn"),
    [
        ("metal generate", "wild:fire", 5),
        ("metal", "taiji", 4),
        ("metal", "wood+wood", 2),
        ("metal taiji", HOUSE, 9),
        ("metal generate", "control", 0),
        ("metal wood+wood", "water+water", 0),
        ("fire", "wood", 0),
        ("metal", "earth", 0),
        ("metal", "fire", 0),
    ],
)
def test_going_out(run, last, drawn):
    table = position([" ".join(GAME.move(last).cards), 3, 3], run)
    view = play(table, last)
    assert (view.outcome.winner, sizes(table), table.waiting) == (0, [0, 3 + drawn, 3], ())
    assert (view.turn, view.challenge, view.situation) == (None, None, None)


def test_scoring():
    table = position(["earth", "metal generate wild taiji", "fire fire"], "metal")
    assert play(table, "earth").outcome.scores == (12, -10, -2)
    assert settle(table.hand, [(), None, ("fire", "fire")]).scores == (18, -16, -2)


def test_what_cannot_be_drawn_after_the_win_is_forgiven():
    table = position(["taiji", "wood"], "metal", stock="wild", stock_size=1, reshuffles=3)
    assert play(table, "taiji").outcome.scores == (4, -4)
    assert told(table)[-1] == "forgiven"


def test_the_discards_less_the_top_card_become_the_stock_when_one_must_be_drawn():
    table = position([3, 3], "metal", stock_size=1)
    view = play(table, "draw")
    assert (view.stock, view.reshuffles) == (0, 0)
    after = play(table, "draw")
    assert (after.discards, after.stock, after.reshuffles) == (("metal",), 97, 1)
    assert Counter(after.piles[-1].faces) == Counter(view.discards[:-1])


@pytest.mark.parametrize(
    ("hands", "reshuffles", "why"), [([3, 3], 3, "no-reshuffles"), ([100, 5], 0, "no-cards")]
)
def test_nobody_wins_without_a_stock(hands, reshuffles, why):
    table = position(hands, "metal", stock_size=0, reshuffles=reshuffles)
    outcome = play(table, "draw").outcome
    assert (outcome.winner, outcome.scores, told(table)[-1]) == (None, (0, 0), why)


def test_a_pile_of_one_card_can_be_drawn():
    table = position([99, 5], "metal", discards="taiji", stock_size=0)
    assert play(table, "draw").hands[0][-1] == table.cards(0)[-1] == "taiji"
