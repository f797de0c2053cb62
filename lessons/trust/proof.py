"""A TOY proof of shuffle, by cut and choose, over ElGamal with four-digit numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Literal, NamedTuple, TypeAlias

from paizhuo.lessons.trust.toy import SIX_CARDS

_PRIME = 2039
_ORDER = _PRIME // 2
_BASE = 4
_SECRET = 618
_KEY = pow(_BASE, _SECRET, _PRIME)
_FACES = {pow(_BASE, power, _PRIME): face for power, face in enumerate(SIX_CARDS, 1)}

Box: TypeAlias = tuple[int, int]
Half: TypeAlias = Literal["top", "bottom"]
HALVES: tuple[Half, Half] = "top", "bottom"


class Link(NamedTuple):
    """A claim that a box is the one at `source` in the row above, repainted with `paint`."""

    source: int
    paint: int


def box(face: str) -> Box:
    return repaint((1, pow(_BASE, SIX_CARDS.index(face) + 1, _PRIME)), 1)


def read(locked: Box) -> str:
    """What is inside. At a real table this takes every seat's key."""
    return _FACES[locked[1] * pow(locked[0], -_SECRET, _PRIME) % _PRIME]


def repaint(locked: Box, paint: int) -> Box:
    """The same card under other numbers."""
    first, second = locked
    return first * pow(_BASE, paint, _PRIME) % _PRIME, second * pow(_KEY, paint, _PRIME) % _PRIME


def links_from(sources: Sequence[int], rng: Random) -> list[Link]:
    """Fresh paint for each source, and never the same twice, which would show a copy."""
    paints = rng.sample(range(1, _ORDER), len(sources))
    return [Link(*link) for link in zip(sources, paints, strict=True)]


def follow(row: Sequence[Box], links: Sequence[Link]) -> list[Box]:
    return [repaint(row[source], paint) for source, paint in links]


def is_shuffle(above: Sequence[Box], below: Sequence[Box], links: Sequence[Link]) -> bool:
    """Whether the links use each box above exactly once, and lead to the boxes below."""
    once_each = sorted(link.source for link in links) == list(range(len(above)))
    return once_each and follow(above, links) == list(below)


@dataclass(frozen=True)
class Round:
    """Three rows of boxes, and what the prover can show if asked for either half."""

    rows: tuple[Sequence[Box], Sequence[Box], Sequence[Box]]
    links: dict[Half, list[Link]]

    def passes(self, asked: Half) -> bool:
        at = HALVES.index(asked)
        return is_shuffle(self.rows[at], self.rows[at + 1], self.links[asked])


def prepare(given: Sequence[Box], made: Sequence[Link], hide_in: Half, rng: Random) -> Round:
    """Split what was `made` of a deck into an honest shuffle, and a half that does the rest."""
    order = rng.sample(range(len(given)), len(given))
    honest = links_from(order, rng)
    if hide_in == "bottom":
        top = honest
        bottom = [Link(order.index(s), paint - top[order.index(s)].paint) for s, paint in made]
    else:
        bottom = honest
        ends = [order.index(middle) for middle in range(len(order))]
        top = [Link(made[end].source, made[end].paint - bottom[end].paint) for end in ends]
    rows = given, follow(given, top), follow(given, made)
    return Round(rows, {"top": top, "bottom": bottom})
