"""Search over deals sampled to fit what a seat has seen: the hard bot, and the coach's advice."""

from collections.abc import Callable, Sequence
from math import log
from random import Random

from paizhuo.engine.five_elements.bots.judgement import judge
from paizhuo.engine.five_elements.bots.model import Model
from paizhuo.engine.five_elements.bots.odds import Odds, evident
from paizhuo.engine.five_elements.bots.simple import covered, kept
from paizhuo.engine.five_elements.cards import ELEMENTS
from paizhuo.engine.five_elements.moves import Move
from paizhuo.engine.five_elements.rules import ALARM_PENALTY
from paizhuo.engine.five_elements.view import View
from paizhuo.engine.game import Advice
from paizhuo.engine.view import Event

_HORIZON = 8
"""Moves played after the one being tried. Further on, chance drowns the difference."""
_ROUNDS = ((4, 0.35, 80), (3, 0.15, 120), (2, 0.06, 200))
"""For each round of the hard bot's search: how many moves stay in at most, how far behind the
best they may be in log-odds of winning, and on how many new deals they are tried."""
_JUDGEMENT_DEALS = 60
"""How many sampled deals the first impression of a move is worth."""
_ADVICE_DEALS = 200


def _totals(
    odds: Odds, moves: Sequence[Move], deals: int, rng: Random, worth: Callable[[Model, int], float]
) -> list[float]:
    """Each move's total worth over the same sampled deals, with the same luck after it."""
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
                if bluff and not model.over and evident(view.current.facing, play):
                    model.challenge()
            elif move.action == "challenge":
                model.bluffed = bluffed
                model.challenge()
            else:
                model.give_way()
            model.run(_HORIZON)
            totals[place] += worth(model, view.mover)
    return totals


def hard(view: View, rng: Random) -> Move:
    """Tries the moves that look best on sampled deals, dropping the worst after each round."""
    for move in view.moves:
        if len(move.cards) == len(view.cards) or len(view.moves) == 1:
            return move
    odds, facing = Odds(view), view.current.facing
    looks = {
        move: judge(odds, move)
        for move in view.moves
        if not ((play := view.play(move)) and evident(facing, play))
    }
    moves, scores = sorted(looks, key=looks.__getitem__, reverse=True), looks
    wins, tried = dict.fromkeys(moves, 0.0), 0
    for width, margin, deals in _ROUNDS:
        moves = [move for move in moves[:width] if scores[move] > scores[moves[0]] - margin]
        if len(moves) == 1:
            break
        for move, total in zip(moves, _totals(odds, moves, deals, rng, Model.chance), strict=True):
            wins[move] += total
        tried += deals
        trust = tried / (tried + _JUDGEMENT_DEALS)
        scores = {
            # One more win and one more loss keep the odds finite.
            move: trust * log((wins[move] + 1) / (tried - wins[move] + 1))
            + (1 - trust) * looks[move]
            for move in moves
        }
        moves.sort(key=scores.__getitem__, reverse=True)
    return moves[0]


def advise(view: View, rng: Random) -> list[Advice[Move]]:
    """Every legal move, best first. A play that needs the alarm is also valued without it."""
    if not view.moves:
        return []
    odds = Odds(view)
    moves = [*view.moves, *(move.without_alarm() for move in view.moves if move.alarm)]
    totals = dict(zip(moves, _totals(odds, moves, _ADVICE_DEALS, rng, Model.value), strict=True))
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
        return _say("challenge", percent=_percent(odds.suspicion()), count=view.current.stake)
    if move.action == "stop":
        return _say("stop")
    if move.action == "draw":
        return _say("hold" if view.moves[0].cards else "draw", count=view.current.penalty)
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
    after = view.current.after(play, view.settings)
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
    risk = _say("evident" if evident(view.current.facing, play) else "bluff", count=after.stake)
    return _say("both", first=pot, second=risk)
