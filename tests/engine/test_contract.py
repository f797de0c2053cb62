"""What every game promises its dealers and front ends, on seeded hands."""

from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import cycle
from random import Random

import msgspec
import pytest

from paizhuo.engine import LocalDealer, NotationError, Refusal, coach
from paizhuo.engine.games import GAMES
from paizhuo.engine.history import Playthrough, shown
from paizhuo.engine.requests import Shuffle
from paizhuo.widgets.words import LANGUAGES, Words

LONGEST = 5000


def _tables(game):
    """Every seat count as it comes, then each other choice of each house rule, then all at once."""
    changes = [
        {rule.name: str(choice)}
        for rule in game.house_rules
        for choice in (rule.choices if isinstance(rule.choices, tuple) else [rule.choices[2]])
        if str(choice) != game.settings()[rule.name]
    ]
    together = {name: value for change in changes for name, value in change.items()}
    yield from ((seats, {}) for seats in game.seats)
    yield from zip(cycle(game.seats), changes)
    yield from ((seats, together) for seats in game.seats)


TABLES = [
    pytest.param(
        (game, seats, tuple(rules.items())), id=f"{game.name}-{seats}-{'+'.join(rules) or 'plain'}"
    )
    for game in GAMES.values()
    for seats, rules in _tables(game)
]
each_table = pytest.mark.parametrize("table", TABLES)
each_game = pytest.mark.parametrize("game", GAMES.values(), ids=list(GAMES))


def careless(view, rng):
    return rng.choice(view.moves)


@cache
def histories(table):
    """A match of two hands: one played at random, then one by the weakest bot."""
    game, seats, rules = table
    found, dealer = [], None
    for number, bot in enumerate([careless, next(iter(game.bots.values()))]):
        seed = f"{seats}{rules}{number}"
        dealer = LocalDealer.deal(game, seats, seed=seed, rules=dict(rules), after=dealer)
        rng = Random(seed)
        for _ in range(LONGEST):
            if dealer.waiting:
                seat = dealer.waiting[0]
                dealer.act(seat, bot(dealer.view(seat), rng))
        assert dealer.outcome, "the hand did not end"
        found.append(dealer.history)
    return found


def decisions(table, count):
    """Dealers rewound to some of the points at which a seat had to move."""
    rng = Random(0)
    for history in histories(table):
        indices = [moment.index for moment in history.moments()][:-1]
        for index in rng.sample(indices, min(count, len(indices))):
            yield history, index, LocalDealer.rewind(history, index, rng)


@cache
def vocabulary(game):
    """Moves that were legal at some point, to try where they may not be."""
    moves = {
        move
        for history in histories((game, game.seats[1], ()))
        for seat in range(game.seats[1])
        for moment in history.moments(seat)
        for move in moment.view.moves
    }
    return sorted(moves, key=str)


def plain(move):
    """A move without the alarm, which may be forgotten or sounded needlessly."""
    return move.without_alarm() if hasattr(move, "without_alarm") else move


@each_table
def test_hands_end_and_honest_seats_pass_the_audit(table):
    _, seats, _ = table
    for history in histories(table):
        *_, end = history.moments()
        outcome = end.view.outcome
        assert len(outcome.scores) == seats
        assert sum(outcome.scores) <= 0
        assert outcome.winner is None or outcome.scores[outcome.winner] == max(outcome.scores)
        assert [history.audit(seat) for seat in range(seats)] == [None] * seats


@each_table
def test_skipping_makes_the_routine_moves_and_no_others(table):
    for history in histories(table):
        quick, slow = (LocalDealer.rewind(history, 0, Random(1)) for _ in range(2))
        rng = Random(2)
        while slow.waiting:
            forced = [seat for seat in slow.waiting if slow.routine and len(slow.moves(seat)) == 1]
            seat = (forced or slow.waiting)[-1]
            move = rng.choice(slow.moves(seat))
            if not forced:
                quick.skip_routine()
                assert quick.waiting == slow.waiting
                quick.act(seat, move)
            slow.act(seat, move)
        quick.skip_routine()
        assert quick.history == slow.history


@each_table
def test_cards_are_conserved(table):
    game = table[0]
    for history in histories(table):
        run, piles = Playthrough(history.start), []
        for answer in history.answers:
            if isinstance(run.request, Shuffle):
                piles.append(Counter(run.request.faces))
            run.answer(answer)
            held = [slot for slots in run.hand.held for slot in slots]
            assert len(held) == len(set(held))
        assert piles[0] == Counter(game.deck)
        for moment in history.moments(open=True):
            view = moment.view
            cards = Counter(card for hand in view.hands for card in hand)
            cards.update(ON_THE_TABLE[game.name](view))
            assert not cards - piles[0]
            if not view.outcome:
                aside = int(dict(table[2]).get("dead_cards", 0))
                assert cards.total() + view.stock + aside == len(game.deck)


ON_THE_TABLE = {
    "five-elements": lambda view: view.discards,
    "four-colours": lambda view: [
        *view.dead,
        *(card for melds in view.melds for meld in melds for card in meld.cards),
        *([view.offer.card] if view.offer and not view.outcome else []),
    ],
}


@each_table
def test_a_seat_that_must_move_can_and_its_moves_round_trip(table):
    game, seats, _ = table
    seen = set()
    for history in histories(table):
        for seat in (0, seats - 1):
            for moment in history.moments(seat):
                moves = moment.view.moves
                assert moment.move in moves if moment.move else not moves
                assert len(set(moves)) == len(moves)
                seen.update(moves)
    assert seen
    for move in seen:
        assert game.move(str(move)) == move


@each_table
def test_check_agrees_with_moves_and_a_refusal_changes_nothing(table):
    game, refusals = table[0], {}
    for _, _, dealer in decisions(table, 3):
        seat, hand = dealer.waiting[0], dealer.hand
        legal, cards = dealer.moves(seat), dealer.cards(seat)
        assert hand.default(seat, cards) in legal
        for move in legal:
            hand.check(seat, move, cards)
            hand.check(seat, move, None)
        before = dealer.view(seat), list(hand.events), dealer.history, dealer.waiting
        listed = set(map(plain, legal))
        for move in vocabulary(game):
            if plain(move) not in listed:
                with pytest.raises(Refusal) as caught:
                    dealer.act(seat, move)
                refusals[caught.value.code] = caught.value
        assert (dealer.view(seat), hand.events, dealer.history, dealer.waiting) == before
    assert refusals
    for refusal in refusals.values():
        assert refusal.rule in game.rules
        assert all(Words(language).tell(refusal) for language in LANGUAGES)


@each_table
def test_events_are_plain_data_that_can_be_worded(table):
    for history in histories(table):
        events = [event for moment in history.moments() for event in moment.events]
        assert [event.code for event in events].count("engine.dealt") == 1
        assert msgspec.json.encode(events)
        for event in {event.code: event for event in events}.values():
            assert all(Words(language).tell(event) for language in LANGUAGES)


def with_other_hidden_cards(history, index, seat):
    """The same point of the hand, with every card that the seat has not seen drawn anew."""
    run, seen = Playthrough(history.start), set()
    for answer in history.answers[:index]:
        seen.update(s for viewer, slots in shown(run.request) if viewer == seat for s in slots)
        run.answer(answer)
    seen.update(run.hand.public)
    faces = {slot: face for slot, face in history.faces.items() if slot in seen}
    return LocalDealer.rewind(replace(history, faces=faces), index, Random(1))


@each_table
def test_hidden_cards_change_no_view_and_no_bots_choice(table):
    game, seats, _ = table
    changed = 0
    for history, index, dealer in decisions(table, 2):
        seat = dealer.waiting[0]
        other = with_other_hidden_cards(history, index, seat)
        changed += any(other.cards(s) != dealer.cards(s) for s in range(seats))
        assert other.view(None) == dealer.view(None)
        assert other.view(seat) == dealer.view(seat)
        for bot in list(game.bots.values())[:2]:
            move = bot(dealer.view(seat), Random(0))
            assert move in dealer.moves(seat)
            assert bot(other.view(seat), Random(0)) == move
    assert changed


@each_game
@pytest.mark.parametrize("end", [0, -1], ids=["fewest", "most"])
def test_the_strongest_bot_and_the_coach_see_only_the_view(game, end):
    choices = (
        d for d in decisions((game, game.seats[end], ()), 9) if len(d[2].moves(d[2].waiting[0])) > 2
    )
    history, index, dealer = next(choices)
    seat = dealer.waiting[0]
    view, other = dealer.view(seat), with_other_hidden_cards(history, index, seat).view(seat)
    strongest = list(game.bots.values())[-1]
    assert strongest(view, Random(0)) == strongest(other, Random(0))
    advice = coach.advice(game, view)
    assert advice[0] == coach.hint(game, other)
    assert advice[0].move in view.moves
    assert {option.move for option in advice} >= set(view.moves)
    assert [o.value for o in advice] == sorted((o.value for o in advice), reverse=True)
    assert all(Words(language).tell(o.reason) for o in advice for language in LANGUAGES)


@each_game
def test_a_view_can_be_taken_at_any_point(game):
    for history in histories((game, game.seats[0], ())):
        run = Playthrough(history.start)
        for answer in history.answers:
            view = run.hand.view(None, {})
            assert (view.cards, view.moves, view.outcome) == ((), (), None)
            run.answer(answer)


@each_game
@pytest.mark.parametrize(
    "text", ["", " ", "\x00", "\ud800", "+", "9" * 5000, "x" * 100_000], ids=len
)
def test_text_that_is_no_move_raises_a_notation_error(game, text):
    with pytest.raises(NotationError) as caught:
        game.move(text)
    assert all(Words(language).tell(caught.value) for language in LANGUAGES)


@each_game
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_game_has_words_for_its_parts(game, language):
    keys = [f"{game.name}.title", *game.rules]
    keys += [f"{game.name}.card.{face}" for face in set(game.deck)]
    keys += [f"{game.name}.house.{rule.name}" for rule in game.house_rules]
    keys += [f"engine.bot.{name}" for name in game.bots]
    assert all(map(Words(language), keys))
    assert len(set(game.rules)) == len(game.rules)


@each_game
def test_a_view_first_read_after_the_hand_shows_the_moment_it_was_taken(game):
    dealer, rng, taken = LocalDealer.deal(game, 3, seed=0), Random(0), []
    while dealer.waiting:
        seat = dealer.waiting[0]
        read = dealer.view(seat)
        assert Counter(read.cards) == Counter(dealer.cards(seat))
        taken.append((dealer.view(seat), read.hands, read.cards))
        dealer.act(seat, rng.choice(read.moves))
    for late, hands, cards in taken:
        assert (late.hands, late.cards) == (hands, cards)
    assert taken[0][0].sight != taken[-1][0].sight


@each_game
def test_a_view_holds_no_face_but_its_own_seats_and_cannot_be_changed(game):
    dealer = LocalDealer.deal(game, 3, seed=0)
    view = dealer.view(1)
    assert {*view.sight.known, *view.sight.exposed} == set(dealer.hand.held[1])
    assert not dealer.view(None).sight.known
    for name in ("cards", "hands", "moves"):
        with pytest.raises(AttributeError):
            setattr(view, name, ())
