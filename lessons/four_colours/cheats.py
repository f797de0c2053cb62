"""The cheats that depend on the rules of Four Colours."""

from typing import Any

from paizhuo.engine import Move
from paizhuo.engine.four_colours.cards import GENERALS
from paizhuo.engine.four_colours.melds import CALLS, DISCARDS, PASS
from paizhuo.engine.four_colours.melds import Move as Call
from paizhuo.p2p.cheat import Cheat, Said
from paizhuo.p2p.core import messages as m
from paizhuo.p2p.core.game_steps import OpenClaimStep
from paizhuo.p2p.core.turn import Turn


class CardNotHeld(Cheat):
    """Discards a card that it does not hold."""

    def choose(self, view: Any, move: Move) -> Move | str:
        lacking = [lie for card, lie in DISCARDS.items() if card not in {*view.cards, *GENERALS}]
        return lacking[0] if view.phase == "discard" else move


class IllegalMove(Cheat):
    """Discards a general."""

    def choose(self, view: Any, move: Move) -> Move | str:
        generals = [Call("discard", (card,)) for card in view.cards if card in GENERALS]
        return generals[0] if generals and view.phase == "discard" else move


class ChangedClaim(Cheat):
    """Seals a pass, and opens it as a pong."""

    def speak(self, turn: Turn, body: m.Body) -> Said:
        claiming = isinstance(turn.step, OpenClaimStep)
        if claiming and isinstance(body, m.Unseal) and body.word == str(PASS):
            return m.Unseal(body.salt, str(CALLS["pong"]))
        return body


class PairChow(Cheat):
    """Chows a pair without the 10 hu for it, which only its hidden cards can show."""

    def choose(self, view: Any, move: Move) -> Move | str:
        offer, chow = view.offer, CALLS["chow"]
        if view.phase == "lay" and not view.moves:
            return Call("chow", (offer.card,))
        if view.phase != "call" or move != PASS or chow in view.moves:
            return move
        plain = [card for card in view.cards if card not in GENERALS]
        # Soldier pairs may be barred for all to see, and a claim must leave a discard.
        pairs = offer.card in plain and offer.card[1] != "P" and len(plain) > 2
        return chow if pairs and offer.may_chow(view.seat, len(view.hands)) else move


CHEATS = {
    "card-not-held": CardNotHeld,
    "illegal-move": IllegalMove,
    "changed-claim": ChangedClaim,
    "pair-chow": PairChow,
}
