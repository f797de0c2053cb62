"""Solution to assignment 2."""

import hashlib

from paizhuo.lessons.trust.assignments import P, Q


def unlock(number, key):
    return pow(number, pow(key, -1, P - 1), P)


def find_marked(locked):
    marks = [pow(number, Q, P) for number in locked]
    return marks.index(min(marks, key=marks.count))


def encode(card):
    # Hashing leaves no known relation between cards, and squaring leaves no mark.
    return pow(int.from_bytes(hashlib.sha256(f"card {card}".encode()).digest()), 2, P)


def decode(number):
    return next(card for card in range(112) if encode(card) == number)
