from collections import Counter
from itertools import permutations, product
from math import isqrt
from random import Random
from statistics import mean, variance

import pytest

from paizhuo.engine import Problem
from paizhuo.lessons.trust import fairness, proof, toy
from paizhuo.lessons.trust.ledger import Ledger
from paizhuo.p2p.crypto.shuffle import mix


def test_toy_locks_commute_and_come_off_in_either_order():
    for number, first, second in product(toy.NUMBERS.values(), range(1, 11), range(1, 11)):
        both = toy.lock(toy.lock(number, first), second)
        assert toy.unlock(toy.unlock(both, first), second) == number
        assert toy.unlock(toy.unlock(both, second), first) == number


def test_the_numbers_in_the_lesson_on_locks():
    assert [toy.lock(number, 3) for number in toy.NUMBERS.values()] == [8, 4, 18, 9, 6]
    assert (toy.undoing(3), toy.undoing(5)) == (4, 9)
    assert [key for key in range(1, 11) if toy.lock(2, key) == 8] == [3]


@pytest.mark.parametrize("hidden", proof.HALVES)
def test_a_shuffle_opens_on_both_halves_and_a_swap_on_one(hidden):
    rng, faces = Random(1), toy.SIX_CARDS[:3]
    given = list(map(proof.box, faces))
    for sources in product(range(3), repeat=3):
        attempt = proof.prepare(given, proof.links_from(sources, rng), hidden, rng)
        assert list(map(proof.read, attempt.rows[2])) == [faces[source] for source in sources]
        assert attempt.passes(hidden) == (len(set(sources)) == 3)
        assert attempt.passes(*set(proof.HALVES) - {hidden})


def test_lines_that_do_not_lead_to_the_boxes_are_refused():
    given = list(map(proof.box, toy.SIX_CARDS[:3]))
    stacked = proof.follow(given, [proof.Link(source, 5) for source in (0, 0, 2)])
    assert not proof.is_shuffle(given, stacked, [proof.Link(source, 5) for source in range(3)])


@pytest.mark.parametrize("index", range(6))
def test_no_edit_gets_past_the_chain(index):
    for edit in (lambda log: log.lines.pop(index), lambda log: log.change(index, 9)):
        ledger = Ledger("chained")
        ledger.check()
        edit(ledger)
        with pytest.raises(Problem):
            ledger.check()


def test_the_lab_shuffles_as_a_real_seat_does():
    seed, context = Random(1).randbytes(32), fairness.Context(bytes(32), 1, 1, 1)
    order = mix(seed, context, fairness.G, fairness._pile(6)).order
    assert fairness._honest(range(6), 1, Random(1)) == order


def tallied(shuffler, size, shuffles, rng):
    tally = fairness.Landings(shuffler, size)
    tally.add(shuffles, rng)
    return tally.chi_square()


def test_only_the_biased_shuffle_fails():
    p = {name: tallied(how, 4, 1000, Random(1)).p for name, how in fairness.SHUFFLERS.items()}
    assert p["biased"] < 0.001 < min(p["protocol"], p["one-honest"])


def test_the_statistic_is_chi_square_for_a_fair_shuffle():
    rng, orders = Random(1), list(permutations(range(3)))
    tests = [tallied(lambda _, rng: rng.choice(orders), 3, 60, rng) for _ in range(1500)]
    sums = [test.statistic for test in tests]
    # Pearson's own sum would have the mean 6 and the variance 18, and raise 17% of alarms.
    assert (mean(sums), variance(sums)) == pytest.approx((4, 8), rel=0.12)
    assert mean(test.p < 0.05 for test in tests) == pytest.approx(0.05, abs=0.02)


@pytest.mark.parametrize(
    ("statistic", "freedom", "tail"),
    [
        (3.841, 1, 0.05),
        (9.210, 2, 0.01),
        (18.467, 4, 0.001),
        (14.611, 25, 0.95),
        (52.620, 25, 0.001),
        (124.342, 100, 0.05),
        (0, 4, 1),
        (1e6, 81, 0),
    ],
)
def test_the_chi_square_tail_matches_the_table_of_critical_values(statistic, freedom, tail):
    assert fairness.chi_square_tail(statistic, freedom) == pytest.approx(tail, rel=1e-3)


def test_two_cards_give_the_textbook_test_of_a_coin():
    tally = fairness.Landings(None, 2)
    tally.counts, tally.shuffles = [[60, 40], [40, 60]], 100
    assert tally.chi_square() == pytest.approx((4, 1, 0.0455), abs=1e-4)


def test_the_27_ways_of_the_biased_shuffle():
    class Script:
        def __init__(self, picks):
            self.randrange = lambda _, picks=iter(picks): next(picks)  # noqa: B008

    ways = product(range(3), repeat=3)
    orders = Counter(tuple(fairness.biased([0, 1, 2], Script(way))) for way in ways)
    assert sorted(orders.values()) == [4, 4, 4, 5, 5, 5]


def test_the_toy_primes_are_safe_and_the_cards_are_squares():
    for prime in (toy.PRIME, toy.PRIME // 2, proof._PRIME, proof._ORDER):
        assert all(prime % divisor for divisor in range(2, isqrt(prime) + 1))
    assert set(toy.NUMBERS.values()) <= {root**2 % toy.PRIME for root in range(toy.PRIME)}
