"""The cheats that depend on the rules of Five Elements."""

from typing import Any

from paizhuo.engine import Move, View
from paizhuo.engine.five_elements.cards import ELEMENTS
from paizhuo.engine.five_elements.moves import CHALLENGE
from paizhuo.p2p.cheat import Cheat, Said
from paizhuo.p2p.core import messages as m
from paizhuo.p2p.core.game_steps import AcceptStep
from paizhuo.p2p.core.turn import Turn
from paizhuo.p2p.crypto.box import box_secret


class CardNotHeld(Cheat):
    """Answers with an element that it does not hold."""

    def choose(self, view: Any, move: Move) -> Move | str:
        return next((card for card in view.answers if card not in view.cards), move)


class IllegalMove(Cheat):
    """Lays an element that answers nothing."""

    def choose(self, view: Any, move: Move) -> Move | str:
        return next((c for c in view.cards if c in ELEMENTS and c not in view.answers), move)


class FalseVerdict(Cheat):
    """Makes every play that can be challenged, and lies when it is."""

    def choose(self, view: View[Any], move: Move) -> Move | str:
        risky = (play for play in view.moves if play.cards and play.cards[0] not in ELEMENTS)
        return next(risky, move)

    def speak(self, turn: Turn, body: m.Body) -> Said:
        return body.replace(answer=not body.answer) if isinstance(body, m.Box) else body


class FalseDispute(Cheat):
    """Challenges at every chance, and calls an honest verdict a lie."""

    def choose(self, view: View[Any], move: Move) -> Move | str:
        return CHALLENGE if CHALLENGE in view.moves else move

    def speak(self, turn: Turn, body: m.Body) -> Said:
        if isinstance(turn.step, AcceptStep):
            return m.Accept(box_secret(turn.me.seed, turn.step.showing.keyed))
        return body


CHEATS = {
    "card-not-held": CardNotHeld,
    "illegal-move": IllegalMove,
    "false-verdict": FalseVerdict,
    "false-dispute": FalseDispute,
}
