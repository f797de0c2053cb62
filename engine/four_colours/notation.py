"""Reading cards, hands and moves as people type them."""

import re
from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from paizhuo.engine.errors import NotationError
from paizhuo.engine.four_colours.cards import COLOURS, COPIES, GENERALS, HAND_SIZE, RANKS, in_order
from paizhuo.engine.four_colours.holding import is_barred
from paizhuo.engine.four_colours.melds import CLAIMS, WORDS, Meld, Move, write
from paizhuo.engine.four_colours.rules import Rules
from paizhuo.engine.game import tidy
from paizhuo.engine.requests import Face

LONGEST = 1000

_CHINESE_COLOURS = ("紅红", "黃黄", "綠绿緑", "白")
_CHINESE_RANKS = ("帥帅將将", "仕士", "相象", "俥伡車车", "傌㐷馬马", "炮砲包", "兵卒")
_COLOUR = {
    c: colour for colour, zh in zip(COLOURS, _CHINESE_COLOURS, strict=True) for c in colour + zh
}
_RANK = {c: rank for rank, zh in zip(RANKS, _CHINESE_RANKS, strict=True) for c in rank.lower() + zh}
_KIND = {kind: kind for kind in (*WORDS, "discard")} | {
    **{"胡": "win", "槓": "kong", "杠": "kong", "碰": "pong", "吃": "chow"},
    **{"過": "pass", "过": "pass", "打": "discard"},
}
_PUNCTUATION = str.maketrans("(【〔)】〕,、;。", "[[[]]]    ")

# A colour, then ranks up to a space or a Chinese colour. A Latin colour cannot end a group,
# since `r` is a rank as well.
_GROUP = re.compile(rf"(\S)\s*([^\s{''.join(_CHINESE_COLOURS)}]*)")
_BRACKET = re.compile(r"\[([^\[\]+]*)\]")
_MOVE = re.compile(r"([a-z]+|.?)(.*)", re.DOTALL)


def _error(reason: str, /, **params: object) -> NotationError:
    return NotationError(f"four-colours.notation.{reason}", **params)


def _plain(text: str) -> str:
    if len(text) > LONGEST:
        raise _error("too-long", most=LONGEST)
    return tidy(text).translate(_PUNCTUATION)


def read_cards(text: str) -> list[Face]:
    """Cards in the order written."""
    cards = []
    for group in _GROUP.finditer(_plain(text)):
        colour, ranks = group.groups()
        if colour not in _COLOUR:
            raise _error("colour", group=group[0].strip())
        if not ranks:
            raise _error("no-rank", group=colour)
        for rank in ranks:
            if rank not in _RANK:
                raise _error("rank", group=group[0], rank=rank)
            cards.append(_COLOUR[colour] + _RANK[rank])
    return cards


def read_card(text: str) -> Face:
    cards = read_cards(text)
    if len(cards) != 1:
        raise _error("one-card", text=text.strip())
    return cards[0]


def check_copies(cards: Iterable[Face]) -> None:
    for card, number in Counter(cards).items():
        if number > COPIES:
            raise _error("fifth-copy", card=card, number=number)


def _read_meld(text: str, rules: Rules) -> Meld:
    cards = in_order(read_cards(text))
    if not cards:
        raise _error("empty-meld")
    check_copies(cards)
    if len(cards) == 1 and cards[0] in GENERALS:
        return Meld.of("general", cards, rules)
    for claim in CLAIMS[cards[0]]:
        if claim.cards == cards:
            if is_barred(claim, rules):
                raise _error("soldier-pair", meld=write(cards))
            return Meld.of(claim.kind, cards, rules)
    raise _error("generals" if GENERALS.issuperset(cards) else "meld", meld=write(cards))


class Line(Struct, frozen=True):
    """A hand as written: dealt cards, table melds, and perhaps a winning card."""

    cards: tuple[Face, ...]
    table: tuple[Meld, ...]
    winning: Face | None

    def every_card(self) -> list[Face]:
        laid = [card for meld in self.table for card in meld.cards]
        return [*laid, *self.cards, *([self.winning] if self.winning else [])]

    def __str__(self) -> str:
        parts = [*(f"[{meld}]" for meld in self.table), write(self.cards)]
        return " ".join(filter(None, [*parts, self.winning and f"+ {self.winning}"]))


def read_line(text: str, rules: Rules) -> Line:
    plain = _plain(text)
    rest = _BRACKET.sub(" ", plain)
    if "[" in rest or "]" in rest:
        raise _error("brackets")
    table = tuple(_read_meld(meld, rules) for meld in _BRACKET.findall(plain))
    dealt, plus, last = rest.partition("+")
    winning = [] if "+" in last else read_cards(last)
    if plus and len(winning) != 1:
        raise _error("winning-card")
    line = Line(in_order(read_cards(dealt)), table, winning[0] if plus else None)
    cards = line.every_card()
    check_copies(cards)
    if not 1 <= len(cards) <= HAND_SIZE + 1:
        raise _error("size", number=len(cards), most=HAND_SIZE + 1)
    return line


def read_move(text: str) -> Move:
    """A word, then any cards that it takes from the hand: `pong`, `chow rHC`, `discard gP`."""
    word, rest = _MOVE.findall(_plain(text).strip())[0]
    if word not in _KIND:
        raise _error("move", word=word, choices=(*WORDS, "discard"))
    cards = read_cards(rest)
    check_copies(cards)
    return Move(_KIND[word], in_order(cards))
