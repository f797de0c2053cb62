"""Ending a hand when some seats have gone: how far it can be played, and who pays what.

The aim of every rule here is that walking out, or keeping one's cards from the audit, never
scores better than playing on.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from paizhuo.engine.hand import Hand, Known, M, Outcome, Revealed, V, split_evenly
from paizhuo.engine.history import Playthrough
from paizhuo.engine.requests import Choose, Declare, Sealed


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
    if isinstance(run.request, Choose) and run.request.seat in absent and answers:
        # A claim that its seat does not stay to lay must not stand in the way of another's.
        earlier = Playthrough(start, answers[:-1])
        if isinstance(earlier.request, Sealed):
            run, sealed = earlier, answers[-1]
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
