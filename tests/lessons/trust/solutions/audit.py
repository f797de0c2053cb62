"""Solution to assignment 4."""

import hashlib
from itertools import groupby

from paizhuo.lessons.trust import unlock
from paizhuo.lessons.trust.assignments import P, deck_from, key_from

PLAYERS = ["north", "east", "south", "west"]


def audit(record):
    for hand, lines in groupby(record, key=lambda line: line["hand"]):
        if lie := audit_hand(list(lines)):
            return (*lie, hand)
    return None


def audit_hand(lines):
    said = {}
    for line in lines:
        if said.setdefault((line["who"], line["kind"]), line) != line:
            return line["who"], "two-faced"
    # Seeds first: judged by a wrong seed, a player's honest lines would look false too.
    seeds = {who: said[who, "reveal"]["seed"] for who in PLAYERS}
    for who, seed in seeds.items():
        if hashlib.sha256(seed.encode()).hexdigest() != said[who, "commit"]["digest"]:
            return who, "wrong-seed"
    deck = [rank**2 for rank in range(2, 14)]
    for who, seed in seeds.items():
        deck = deck_from(seed, deck)
        if said[who, "shuffle"]["deck"] != deck:
            return who, "stacked-shuffle"
    cards = deck[:4]
    for seat, who in enumerate(PLAYERS):
        key = key_from(seeds[who])
        cards = [card if at == seat else unlock(card, key, P) for at, card in enumerate(cards)]
        if said[who, "unlock"]["cards"] != cards:
            return who, "false-share"
    for who, card in zip(PLAYERS, cards, strict=True):
        if said[who, "play"]["card"] != unlock(card, key_from(seeds[who]), P):
            return who, "false-card"
    return None
