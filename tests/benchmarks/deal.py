"""The deal that is timed. It needs only paizhuo, so a browser can run it too."""

import os
from collections.abc import Sequence
from typing import Any

from paizhuo.engine.four_colours.cards import DECK
from paizhuo.engine.requests import Face
from paizhuo.p2p.core.deck import Deck, Place, Secrets
from paizhuo.p2p.core.steps import KeyStep, SharesStep, ShuffleStep, Step
from paizhuo.p2p.crypto.shuffle import Card

DEALT = 81
"""Four hands of twenty, and one more card for the dealer."""


def deal(peers: int, faces: Sequence[Face] = DECK, dealt: int = DEALT) -> list[list[Face]]:
    """Each peer's cards, by the table's own steps. Every peer judges every message for itself."""
    seats, table = range(peers), os.urandom(32)
    secrets = [Secrets(seat, os.urandom(32)) for seat in seats]

    def play(steps: Sequence[Step]) -> list[list[Any]]:
        """Given each peer's copy of a step, what each has established from each speaker."""
        bodies = {seat: steps[seat].speak(secrets[seat], None) for seat in steps[0].speakers}
        return [[step.judge(*said) for said in bodies.items()] for step in steps]

    keyed = Place(table, 1, 0)
    decks = [Deck(keyed, keys) for keys in play([KeyStep(keyed, seats)] * peers)]
    piles: Sequence[Sequence[Card]] = [deck.pile(faces) for deck in decks]
    for seat in seats:
        at = Place(table, 1, 1 + seat)
        steps = [ShuffleStep(at, [seat], decks[peer].key, piles[peer]) for peer in seats]
        piles = [pile for (pile,) in play(steps)]
    for deck, pile in zip(decks, piles, strict=True):
        deck.cards.update(enumerate(pile))
    owed = {seat: [slot for slot in range(dealt) if slot % peers != seat] for seat in seats}
    heard = play([SharesStep(Place(table, 1, 1 + peers), seats, deck, owed) for deck in decks])
    for deck, shares in zip(decks, heard, strict=True):
        for slot in range(dealt):
            deck.strip(slot, [given[slot] for given in shares if slot in given])
            deck.dealt[slot % peers].append(slot)
    return [list(me.dealt(deck).values()) for me, deck in zip(secrets, decks, strict=True)]
