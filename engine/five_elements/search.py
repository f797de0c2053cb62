"""Search over deals sampled to fit what a seat has seen: the hard bot, and the coach's advice."""

from collections.abc import Sequence
from random import Random

from paizhuo.engine.five_elements.bots import covered, kept, worth
from paizhuo.engine.five_elements.cards import ELEMENTS
from paizhuo.engine.five_elements.model import Model
from paizhuo.engine.five_elements.moves import Move
from paizhuo.engine.five_elements.odds import Odds, evident
from paizhuo.engine.five_elements.rules import ALARM_PENALTY
from paizhuo.engine.five_elements.view import View
from paizhuo.engine.game import Advice
from paizhuo.engine.hand import Event

_HORIZON = 8
"""Moves played after the one being tried. Further on, chance drowns the difference."""
_ROUNDS = ((6, 40), (3, 80), (2, 120))
"""For each round of the hard bot's search: how many moves stay in, and on how many new deals."""
_HOPELESS = 2.5
"""A move that the rules of thumb put this many cards behind the best is not searched."""
_ADVICE_DEALS = 200


def _values(odds: Odds, moves: Sequence[Move], deals: int, rng: Random) -> list[float]:
    """Each move's total score over the same sampled deals, with the same luck after it."""
    view = odds.view
    suspicion = odds.suspicion() if view.challenge else 0
    tries = [(move, view.play(move), view.bluff(move) is not None) for move in moves]
    totals = [0.0] * len(moves)
    luck = Random(0)
    for _ in range(deals):
        hands, stock = odds.sample(rng)
        seed, bluffed = rng.getrandbits(32), rng.random() < suspicion
        for place, (move, play, bluff) in enumerate(tries):
            luck.seed(seed)
            model = Model(view, hands, stock, luck)
            if play:
                model.lay(play, bluff=bluff, alarm=move.alarm)
                if bluff and not model.over and evident(view.table.facing, play):
                    model.challenge()
            elif move.action == "challenge":
                model.bluffed = bluffed
                model.challenge()
            else:
                model.give_way()
            model.run(_HORIZON)
            totals[place] += model.value(view.mover)
    return totals


def hard(view: View, rng: Random) -> Move:
    """Tries the plausible moves on sampled deals, dropping the worst after each round."""
    odds = Odds(view)
    thumb = {move: worth(odds, move) for move in view.moves}
    moves = sorted(thumb, key=thumb.__getitem__, reverse=True)
    moves = [move for move in moves if thumb[move] > thumb[moves[0]] - _HOPELESS]
    totals = dict.fromkeys(moves, 0.0)
    for width, deals in _ROUNDS:
        if len(moves := moves[:width]) == 1:
            break
        for move, total in zip(moves, _values(odds, moves, deals, rng), strict=True):
            totals[move] += total
        moves.sort(key=totals.__getitem__, reverse=True)
    return moves[0]


def advise(view: View, rng: Random) -> list[Advice[Move]]:
    """Every legal move, best first. A play that needs the alarm is also valued without it."""
    if not view.moves:
        return []
    odds = Odds(view)
    moves = [*view.moves, *(move.without_alarm() for move in view.moves if move.alarm)]
    totals = dict(zip(moves, _values(odds, moves, _ADVICE_DEALS, rng), strict=True))
    advice = []
    for move, total in totals.items():
        # The luck of the sample must never recommend forgetting the alarm.
        total = min(total, totals.get(move.with_alarm(), total))
        advice.append(Advice(move, total / _ADVICE_DEALS, _reason(odds, move)))
    return sorted(advice, key=lambda option: -option.value)


def _say(code: str, /, **params: object) -> Event:
    return Event(f"five-elements.advice.{code}", params)


def _percent(chance: float) -> int:
    return round(100 * chance)


def _reason(odds: Odds, move: Move) -> Event:
    view = odds.view
    cards = kept(view, move)
    if move.action == "challenge":
        return _say("challenge", percent=_percent(odds.suspicion()), count=view.table.stake)
    if move.action == "stop":
        return _say("stop")
    if move.action == "draw":
        return _say("hold" if view.moves[0].cards else "draw", count=view.table.penalty)
    if not cards:
        return _say("out")
    if len(cards) == 1 and not move.alarm:
        return _say("forgot", count=ALARM_PENALTY)
    answers, spare = len(covered(cards)), sum(card not in ELEMENTS for card in cards)
    keeps = _say("keeps-spare" if spare else "keeps", answers=answers, count=spare)
    return _say("both", first=_purpose(odds, move, cards), second=keeps)


def _purpose(odds: Odds, move: Move, cards: list[str]) -> Event:
    """What a play does to the table."""
    view = odds.view
    play = view.play(move)
    assert play is not None
    after = view.table.after(play, view.settings)
    alone = after.element if play.kind == "answer" else None
    if after.again:
        follow = [card for card in after.facing.answers if card in cards]
        return _say("fire", cards=follow) if follow else _say("fire-alone")
    seat = view.neighbour(view.mover, -1 if alone == "metal" else 1)
    if alone in ("water", "wood", "earth") and not after.strike:
        return _say(
            "skip" if alone == "water" else "strike", seat=seat, count=len(view.hands[seat])
        )
    percent = _percent(odds.stuck(seat, after.facing))
    if not after.pot:
        return _say("reverse" if alone == "metal" else "pass", seat=seat, percent=percent)
    pot = _say("pot", seat=seat, percent=percent, pot=after.pot, count=len(move.cards))
    if not view.bluff(move):
        return pot
    risk = _say("evident" if evident(view.table.facing, play) else "bluff", count=after.stake)
    return _say("both", first=pot, second=risk)
