"""The cheats of `demo --cheat` and the cheat lab. Each plays honestly until its chance comes."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from paizhuo.engine import Move, View
from paizhuo.engine.five_elements.cards import ELEMENTS
from paizhuo.engine.five_elements.moves import CHALLENGE
from paizhuo.engine.four_colours.cards import GENERALS
from paizhuo.engine.four_colours.melds import CALLS, DISCARDS, PASS
from paizhuo.engine.four_colours.melds import Move as Call
from paizhuo.engine.four_colours.view import FourColoursView
from paizhuo.engine.game import AnyGame
from paizhuo.engine.games import find_game
from paizhuo.p2p.cheat import Cheat, Leaver, Said
from paizhuo.p2p.core import messages as m
from paizhuo.p2p.core.game_steps import AcceptStep, MoveStep, OpenClaimStep, RevealStep
from paizhuo.p2p.core.steps import KeyStep, ShuffleStep
from paizhuo.p2p.core.turn import Turn
from paizhuo.p2p.crypto.box import box_secret
from paizhuo.p2p.crypto.group import G, Point, mul_secret, total
from paizhuo.p2p.crypto.keys import prove_key
from paizhuo.p2p.crypto.shuffle import encode_cards, mix, prove_shuffle


class StackedShuffle(Cheat):
    """Swaps one card for a fresh-looking copy of another, and proves it as well as it can."""

    def speak(self, turn: Turn, body: m.Body) -> Said:
        step, me = turn.step, turn.me
        if not isinstance(step, ShuffleStep):
            return body
        statement = me.seed, step.at.of(me.seat), step.key, step.cards
        honest = mix(*statement)
        (base, hidden), *rest = honest.cards[1:]
        stacked = replace(honest, cards=[(base + G, hidden + step.key), (base, hidden), *rest])
        return m.Shuffled(encode_cards(stacked.cards), prove_shuffle(*statement, stacked))


class RogueKey(Cheat):
    """Speaks last, with a key that cancels the others', so that it alone could read every card."""

    def speak(self, turn: Turn, body: m.Body) -> Said:
        step, me = turn.step, turn.me
        if not isinstance(step, KeyStep):
            return body
        if len(turn.heard) < len(step.speakers) - 1:
            return None
        secret = me.key(step.at)
        rogue = mul_secret(secret, G) - total(list(turn.heard.values()))
        return m.KeyShare(prove_key(me.seed, step.at.of(me.seat), secret, rogue))


class FalseShare(Cheat):
    def speak(self, turn: Turn, body: m.Body) -> Said:
        if not isinstance(body, m.Shares):
            return body
        return m.Shares(bytes(Point.decode(body.shares[:33]) + G) + body.shares[33:])


class CardNotHeld(Cheat):
    def choose(self, view: Any, move: Move) -> Move | str:
        if isinstance(view, FourColoursView):
            lacking = [
                lie for card, lie in DISCARDS.items() if card not in {*view.cards, *GENERALS}
            ]
            return lacking[0] if view.phase == "discard" else move
        return next((card for card in view.answers if card not in view.cards), move)


class IllegalMove(Cheat):
    """Discards a general, or lays an element that answers nothing."""

    def choose(self, view: Any, move: Move) -> Move | str:
        if isinstance(view, FourColoursView):
            generals = [Call("discard", (card,)) for card in view.cards if card in GENERALS]
            return generals[0] if generals and view.phase == "discard" else move
        return next((c for c in view.cards if c in ELEMENTS and c not in view.answers), move)


class TwoFaced(Cheat):
    """Tells some peers one legal move, and the rest another."""

    def speak(self, turn: Turn, body: m.Body) -> Said:
        view = turn.view
        if isinstance(turn.step, MoveStep) and isinstance(body, m.Moved) and view:
            for other in view.moves:
                if str(other) != body.move:
                    return body, turn.body_for(other)
        return body


class ChangedCoin(Cheat):
    """Opens another coin than the one that it sealed, in the toss for seats or for the dealer."""

    def speak(self, turn: Turn, body: m.Body) -> Said:
        if isinstance(body, m.Unseal) and not body.word and turn.step.at.hand:
            return m.Unseal(turn.rng("cheat").randbytes(32), "")
        return body


class ChangedClaim(Cheat):
    """Seals a pass, and opens it as a pong."""

    def speak(self, turn: Turn, body: m.Body) -> Said:
        claiming = isinstance(turn.step, OpenClaimStep)
        if claiming and isinstance(body, m.Unseal) and body.word == str(PASS):
            return m.Unseal(body.salt, str(CALLS["pong"]))
        return body


class WrongSeed(Cheat):
    def speak(self, turn: Turn, body: m.Body) -> Said:
        return m.Reveal(turn.rng("cheat").randbytes(32)) if isinstance(body, m.Reveal) else body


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


class LoneSuccessor(Leaver):
    """Signs a new charter that calls everyone else absent, and plays on with them all the same."""

    def deserts(self, turn: Turn) -> bool:
        return isinstance(turn.step, MoveStep)


class WithheldSeed(Leaver):
    """Wins a hand, and leaves without the seed that would let the others check its play."""

    def walks_out(self, turn: Turn) -> bool:
        if not isinstance(turn.step, RevealStep):
            return False
        hand = turn.step.run.hand
        return hand.score([None] * hand.seats).winner == turn.seat


LEAVERS: Mapping[str, type[Leaver]] = {
    "lone-successor": LoneSuccessor,
    "withheld-seed": WithheldSeed,
}
"""The cheats that only `demo` shows, since the others must be able to go on without them."""

CHEATS: Mapping[str, type[Cheat]] = {
    "stacked-shuffle": StackedShuffle,
    "rogue-key": RogueKey,
    "false-share": FalseShare,
    "card-not-held": CardNotHeld,
    "illegal-move": IllegalMove,
    "two-faced": TwoFaced,
    "changed-coin": ChangedCoin,
    "changed-claim": ChangedClaim,
    "wrong-seed": WrongSeed,
    "false-verdict": FalseVerdict,
    "false-dispute": FalseDispute,
    "pair-chow": PairChow,
}

_ONE_GAME = {
    "changed-claim": "four-colours",
    "pair-chow": "four-colours",
    "false-verdict": "five-elements",
    "false-dispute": "five-elements",
}


def kinds(game: str | AnyGame) -> list[str]:
    """The cheats that this game gives a chance."""
    name = find_game(game).name
    return [kind for kind in CHEATS if _ONE_GAME.get(kind, name) == name]
