"""TOY hashes, seeds and locks, with numbers small enough to follow, and so to break."""

import hashlib
from random import Random

PRIME = 23
NUMBERS = {"metal": 2, "wood": 3, "water": 4, "fire": 6, "earth": 8}
"""Each is a square modulo 23. A lock keeps squares square, so a mixture would mark the cards."""
FACES = {number: face for face, number in NUMBERS.items()}
SIX_CARDS = (*NUMBERS, "taiji")


def digest(text: str) -> str:
    """The first twelve digits of the text's SHA-256 hash.

    >>> digest("0")
    '5feceb66ffc8'
    """
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:12]


def deck_of(seed: int) -> list[str]:
    """Six cards in an order that the seed alone decides."""
    return Random(seed).sample(SIX_CARDS, len(SIX_CARDS))


def lock(number: int, key: int, prime: int = PRIME) -> int:
    """The number to the power of the key, modulo a safe prime.

    >>> lock(lock(2, 3), 5) == lock(lock(2, 5), 3)
    True
    """
    return pow(number, key, prime)


def undoing(key: int, prime: int = PRIME) -> int:
    """The key whose lock cancels this one's, on any square."""
    return pow(key, -1, prime // 2)


def unlock(number: int, key: int, prime: int = PRIME) -> int:
    """Take this key's lock off a square, whatever other locks it has.

    >>> unlock(lock(2, 3), 3)
    2
    """
    return lock(number, undoing(key, prime), prime)
