"""Ending a hand when some seats have gone: how far it can be played, and who pays what.

The aim of every rule here is that walking out, or keeping one's cards from the audit, never
scores better than playing on.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from paizhuo.engine.hand import Hand, Known, Revealed, split_evenly
from paizhuo.engine.history import Playthrough
from paizhuo.engine.requests import Choose, Declare, Sealed
from paizhuo.engine.view import M, Outcome, V


def play_out(
    start: Callable[[], Hand[M, V]],
    answers: Sequence[Any],
    faces: Known,
    absent: Collection[int],
    sealed: Mapping[int, M],
) -> Playthrough[M, V]:
    """Take a stalled hand as far as it goes with no new card and no new decision.

    `faces` are the cards of the seats that stayed, and `sealed` their claims, if the hand stalled
    while claims were being opened. A seat that stayed and had not yet sealed makes its default
    move. If the hand is then `decided`, it can be scored.
    """
    run = Playthrough(start, answers)
    waits_for_absent = isinstance(run.request, Choose) and run.request.seat in absent
    # A claim whose seat does not stay to lay it, or to be audited, must not block another's.
    if waits_for_absent and (again := _reopen_claims(run, 1, faces, absent)):
        return again
    if _winner(run) in absent:
        again = _reopen_claims(run, 2, faces, absent)
        if again and _winner(again) not in (None, *absent):
            return again
    return _advance(run, faces, absent, sealed)


def _winner(run: Playthrough[M, V]) -> int | None:
    return run.hand.score([None] * run.hand.seats).winner if run.decided else None


def _reopen_claims(
    run: Playthrough[M, V], back: int, faces: Known, absent: Collection[int]
) -> Playthrough[M, V] | None:
    """If sealed claims were opened `back` answers ago, the hand without those of the absent."""
    if len(run.answers) < back:
        return None
    earlier = Playthrough(run.start, run.answers[:-back])
    if not isinstance(earlier.request, Sealed):
        return None
    return _advance(earlier, faces, absent, run.answers[-back])


def _advance(
    run: Playthrough[M, V], faces: Known, absent: Collection[int], sealed: Mapping[int, M]
) -> Playthrough[M, V]:
    while (answer := _forced_answer(run, faces, absent, sealed)) is not None:
        run.answer(answer)
        sealed = {}
    return run


def _forced_answer(
    run: Playthrough[M, V], faces: Known, absent: Collection[int], sealed: Mapping[int, M]
) -> Any:
    """The answer to the hand's request that needs nobody to be asked, or None."""
    hand = run.hand

    def default(seat: int) -> M:
        return hand.default(seat, hand.faces(hand.held[seat], faces))

    match run.request:
        case Sealed(seats):
            words = {
                seat: hand.absent_word if seat in absent else sealed.get(seat) or default(seat)
                for seat in seats
            }
            return None if None in words.values() else words
        case Choose(seat, routine=True) if seat not in absent:
            return (move := default(seat)), hand.lay(seat, move, faces)
        case Declare(seat, question, slots) if seat not in absent:
            return hand.fact(seat, question, hand.faces(slots, faces))
    return None


def forfeits(hand: Hand[M, V], paying: Collection[int], rest: Sequence[int]) -> tuple[int, ...]:
    """Each seat's points when a hand is given up, and the `paying` seats are not let off."""
    return hand.forfeit(paying, rest) if paying and rest else (0,) * hand.seats


def settle(hand: Hand[M, V], cards: Revealed, paying: Collection[int] = ()) -> Outcome:
    """Score a decided hand. `cards` has None for each seat that was not audited.

    Nobody pays a winner who was not audited: that hand is settled as if it had been given up.
    Any other seat that was not audited gains nothing, and if it is among the `paying` it loses at
    least its forfeit. What it so pays beyond its score is shared among the audited seats.
    """
    outcome = hand.score(cards)
    audited = [seat for seat, shown in enumerate(cards) if shown is not None]
    limits = forfeits(hand, paying, audited)
    if outcome.winner is not None and outcome.winner not in audited:
        return replace(outcome, winner=None, scores=limits)
    scores = [
        score if seat in audited else min(score, limits[seat], 0)
        for seat, score in enumerate(outcome.scores)
    ]
    for seat, share in split_evenly(sum(outcome.scores) - sum(scores), audited).items():
        scores[seat] += share
    return replace(outcome, scores=tuple(scores))
