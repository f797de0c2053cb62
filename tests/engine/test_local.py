"""The local dealer, histories and a game's settings."""

from dataclasses import replace
from functools import partial
from random import Random

import pytest

from paizhuo.engine import LocalDealer, NotationError, Problem, coach, four_colours
from paizhuo.engine.five_elements import DRAW, GAME, position
from paizhuo.engine.game import HouseRule
from paizhuo.engine.games import GAMES, find_game
from paizhuo.widgets.text.words import Words
from support.five_elements import play


def played(game=GAME, seed=1):
    dealer = LocalDealer.deal(game, 3, seed=seed)
    dealer.play([game.bot("easy")] * 3, Random(seed))
    return dealer


def test_a_seed_fixes_the_hand():
    assert played().hand.events == played().hand.events != played(seed=2).hand.events


def test_a_script_fixes_cards_and_tosses():
    start = partial(GAME.hand, 2, GAME.settings(), None)
    dealer = LocalDealer(start, Random(0), dict.fromkeys(range(5), "taiji"), [[79, 0]])
    assert (dealer.cards(0)[:5], dealer.view(None).order) == (["taiji"] * 5, (1, 0))
    with pytest.raises(ValueError, match="taiji"):
        LocalDealer(start, Random(0), dict.fromkeys(range(6), "taiji"))


def test_only_a_waiting_seat_may_move():
    for dealer, seat in [(position([3, 3]), 1), (played(), 0)]:
        assert dealer.moves(seat) == ()
        with pytest.raises(Problem, match="not-your-turn"):
            dealer.act(seat, DRAW)
        with pytest.raises(Problem, match="not-your-turn"):
            coach.hint(GAME, dealer.view(seat))


def test_a_sealed_move_stays_unseen_until_all_are_in():
    dealer = four_colours.position([None] * 3, turn=0, discarded="rR")
    first, second = dealer.waiting
    before = dealer.view(second), len(dealer.history.answers)
    dealer.act(first, four_colours.GAME.move("pass"))
    assert dealer.waiting == (second,)
    assert (dealer.view(second), len(dealer.history.answers)) == before
    dealer.act(second, four_colours.GAME.move("pass"))
    assert dealer.history.answers[before[1]].keys() == {first, second}


def test_of_two_copies_the_one_that_all_have_seen_is_laid():
    dealer = position(["earth wood 生 生", "metal 克 克", "生"], "metal")
    play(dealer, "earth", "draw", "wood", "draw", "draw")
    assert "metal" in dealer.view(None).hands[1]
    assert set(play(dealer, "metal").hands[1]) == {None}


@pytest.mark.parametrize("game", GAMES.values(), ids=list(GAMES))
def test_moments_retell_the_hand_and_rewind_returns_to_each(game):
    dealer = played(game)
    history = dealer.history
    moments = list(history.moments(1))
    assert [event for moment in moments for event in moment.events] == dealer.hand.events
    assert moments[-1].view == dealer.view(1)
    for moment in moments[::3]:
        assert LocalDealer.rewind(history, moment.index, Random(0)).view(1) == moment.view


def test_a_rewound_hand_may_take_another_course_through_other_piles():
    dealer = position(["taiji 生 生", 3], stock_size=1)
    play(dealer, "generate", "draw")
    again = LocalDealer.rewind(dealer.history, 1, Random(0))
    assert again.play([GAME.bot("easy")] * 2, Random(0)).scores
    assert dealer.outcome is None


def test_moments_show_what_their_viewer_could_see():
    history = played().history

    def unknown(*seat, **options):
        return [None in hand for hand in next(history.moments(*seat, **options)).view.hands]

    assert (unknown(), unknown(1), unknown(open=True)) == (
        [True] * 3,
        [True, False, True],
        [False] * 3,
    )
    assert next(replace(history, faces={}).moments(1)).view.seat is None


def test_the_audit_finds_a_false_verdict():
    dealer = position(["taiji earth wood", 3])
    play(dealer, "taiji", "challenge")
    history = dealer.history
    assert history.answers[2] is True
    forged = replace(history, answers=(*history.answers[:2], False))
    lie = forged.audit(0)
    assert (lie.index, lie.refusal, forged.audit(1), history.audit(0)) == (2, None, None, None)


def test_the_audit_finds_a_move_that_the_hidden_cards_did_not_allow():
    dealer = four_colours.position([None, "gAA wP yP"], turn=0, discarded="rR")
    forged = replace(dealer.history, answers=({1: four_colours.GAME.move("pong")},))
    lie = forged.audit(1)
    assert (lie.index, lie.refusal.rule in four_colours.GAME.rules) == (0, True)


RULED = replace(
    GAME,
    house_rules=(
        HouseRule("dead_cards", ("yes", "no"), "no"),
        HouseRule("stake", range(1, 10), "1"),
        HouseRule("foul", range(100), lambda settings: settings["stake"] + "0"),
    ),
)


def test_settings_fill_in_defaults_and_read_what_people_type():
    assert RULED.settings() == {"dead_cards": "no", "stake": "1", "foul": "10"}
    typed = {" Dead-Cards": "ＹＥＳ", "stake": "０３"}
    assert RULED.settings(typed) == {"dead_cards": "yes", "stake": "3", "foul": "30"}
    assert RULED.settings({"foul": 7})["foul"] == "7"


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: RULED.settings({"dead_cards": "6"}), "Choose from: yes, no"),
        (lambda: RULED.settings({"stake": 0}), "from 1 to 9"),
        (lambda: RULED.settings({"stake": "1.5"}), "from 1 to 9"),
        (lambda: RULED.settings({"stake": "9" * 5000}), "from 1 to 9"),
        (lambda: RULED.settings({"steak": 1}), "no house rule “steak”"),
        (lambda: LocalDealer.deal(GAME, 11, seed=0), "2 to 10 players"),
        (lambda: GAME.bot("expert"), "no bot “expert”"),
        (lambda: find_game("uno"), "no game “uno”"),
    ],
)
def test_a_bad_choice_is_named(call, words):
    with pytest.raises(NotationError) as caught:
        call()
    assert words in Words("en").tell(caught.value)


@pytest.mark.parametrize("name", ["Five Elements", "five_elements", "五行撲克", GAME])
def test_a_game_is_found_by_any_of_its_names(name):
    assert find_game(name) is GAME


def test_a_game_without_advice_has_no_coach():
    with pytest.raises(Problem, match="no-coach"):
        coach.hint(replace(GAME, advise=None), position([3, 3]).view(0))
