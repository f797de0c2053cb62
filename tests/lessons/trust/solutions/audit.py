"""Solution to assignment 4. The notebook gives `said`, `two_faced` and, out of order, `audit`."""

import hashlib

from paizhuo.lessons.trust import unlock
from paizhuo.lessons.trust.assignments import P, deck_from, key_from

PLAYERS = ["north", "east", "south", "west"]


def said(lines, who, kind):
    return next(line for line in lines if (line["who"], line["kind"]) == (who, kind))


def two_faced(lines):
    for line in lines:
        if line != said(lines, line["who"], line["kind"]):
            return line["who"]
    return None


def wrong_seed(lines):
    for who in PLAYERS:
        seed = said(lines, who, "reveal")["seed"]
        if hashlib.sha256(seed.encode()).hexdigest() != said(lines, who, "commit")["digest"]:
            return who
    return None


def stacked_shuffle(lines):
    deck = [rank**2 for rank in range(2, 14)]
    for who in PLAYERS:
        deck = deck_from(said(lines, who, "reveal")["seed"], deck)
        if said(lines, who, "shuffle")["deck"] != deck:
            return who
    return None


def false_share(lines):
    cards = said(lines, "west", "shuffle")["deck"][:4]
    for seat, who in enumerate(PLAYERS):
        key = key_from(said(lines, who, "reveal")["seed"])
        cards = [card if at == seat else unlock(card, key, P) for at, card in enumerate(cards)]
        if said(lines, who, "unlock")["cards"] != cards:
            return who
    return None


def false_card(lines):
    for who, card in zip(PLAYERS, said(lines, "west", "unlock")["cards"], strict=True):
        key = key_from(said(lines, who, "reveal")["seed"])
        if said(lines, who, "play")["card"] != unlock(card, key, P):
            return who
    return None


def audit(record):
    for hand in sorted({line["hand"] for line in record}):
        lines = [line for line in record if line["hand"] == hand]
        # Seeds first: judged by a wrong seed, a player's honest lines would look false too.
        for check in [wrong_seed, false_card, false_share, stacked_shuffle, two_faced]:
            if who := check(lines):
                return who, check.__name__.replace("_", "-"), hand
    return None
