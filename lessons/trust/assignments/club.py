"""Assignment 4: records of a TOY club whose players check nothing, each with one planted lie.

A real record would not do: it ends at the lie, and `verify` names the liar.
"""

import csv
import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from copy import deepcopy
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, TypeAlias

from paizhuo.engine import Problem
from paizhuo.engine.game import tidy
from paizhuo.lessons.trust.assignments.marking import P, Q, Work, brief
from paizhuo.lessons.trust.toy import lock, unlock
from paizhuo.p2p.lines import Header, read_header

Record: TypeAlias = list[dict[str, Any]]

FUNCTIONS = ("audit",)
PLAYERS = "north", "east", "south", "west"
LIES = "wrong-seed", "stacked-shuffle", "false-share", "false-card", "two-faced"
HANDS = 12
DECK = tuple(rank**2 for rank in range(2, 14))
_HEADER = Header("paizhuo-club", 1)


class Lie(NamedTuple):
    who: str
    how: str
    hand: int


def _number(*parts: object) -> int:
    return int.from_bytes(hashlib.sha256(" ".join(map(str, parts)).encode()).digest())


def key_from(seed: str) -> int:
    """The key that an honest player takes from a seed."""
    return 2 + _number("key", seed) % (Q - 2)


def deck_from(seed: str, deck: Iterable[int]) -> list[int]:
    """What an honest player with this seed makes of a deck: locked, and in a new order."""
    cards = [lock(card, key_from(seed), P) for card in deck]
    return [cards[at] for at in sorted(range(len(cards)), key=lambda at: _number(at, seed))]


def _hand(hand: int, lie: Lie | None, rng: Random) -> Iterator[dict[str, Any]]:
    def line(who: str, kind: str, **fields: Any) -> dict[str, Any]:
        return {"hand": hand, "who": who, "kind": kind, **fields}

    def lies(who: str, how: str) -> bool:
        return lie == (who, how, hand)

    seeds = {who: rng.randbytes(16).hex() for who in PLAYERS}
    for who, seed in seeds.items():
        yield line(who, "commit", digest=hashlib.sha256(seed.encode()).hexdigest())
    deck = list(DECK)
    for who, seed in seeds.items():
        deck = deck_from(seed, deck)
        if lies(who, "stacked-shuffle"):
            dealt, other = rng.randrange(len(PLAYERS)), rng.randrange(len(PLAYERS), len(deck))
            deck[dealt], deck[other] = deck[other], deck[dealt]
        yield line(who, "shuffle", deck=deck)
    cards = deck[: len(PLAYERS)]
    for seat, (who, seed) in enumerate(seeds.items()):
        cards = [c if at == seat else unlock(c, key_from(seed), P) for at, c in enumerate(cards)]
        if lies(who, "false-share"):
            cards[(seat + rng.randrange(1, len(PLAYERS))) % len(PLAYERS)] = (
                rng.randrange(Q) ** 2 % P
            )
        yield line(who, "unlock", cards=cards)
    held = [unlock(c, key_from(seed), P) for c, seed in zip(cards, seeds.values(), strict=True)]
    for who, card in zip(PLAYERS, held, strict=True):
        # A card that nobody else plays, so that the lie does not show to the naked eye.
        false = rng.choice([other for other in DECK if other not in held])
        yield line(who, "play", card=false if lies(who, "false-card") else card)
        if lies(who, "two-faced"):
            yield line(who, "play", card=false)
    for who, seed in seeds.items():
        yield line(who, "reveal", seed=rng.randbytes(16).hex() if lies(who, "wrong-seed") else seed)


def play(lie: Lie | None, rng: Random, hands: int = HANDS) -> Record:
    return [line for hand in range(1, hands + 1) for line in _hand(hand, lie, rng)]


def _plain(student: str | int) -> str:
    return " ".join(tidy(str(student)).split())


def _case(student: str | int, secret: str = "") -> tuple[Record, Lie]:
    rng = Random(_number(secret, _plain(student)))
    lie = Lie(rng.choice(PLAYERS), rng.choice(LIES), rng.randint(1, HANDS))
    return play(lie, rng), lie


def record_for(student: str | int) -> Record:
    """A record for practice, which follows from a name or a student number alone."""
    return _case(student)[0]


def hand_out(folder: Path | str, students: Iterable[str | int], secret: str) -> Path:
    """Write `records/<student>.jsonl` for each student, and return the file of answers.

    Without the teacher's `secret`, a student cannot make the record again and watch the lie go in.
    """
    if not secret.strip():
        raise ValueError("the secret is empty, so students could work out the answers")
    files: dict[str, str] = {}
    names = students.splitlines() if isinstance(students, str) else map(str, students)
    for student in filter(_plain, names):
        # No separator, and no first character that a spreadsheet would run.
        name = re.sub(r"\W+", "_", _plain(student)) + ".jsonl"
        if name in files:
            raise ValueError(f"{files[name]!r} and {student!r} would share the file {name}")
        files[name] = student
    records, answers = Path(folder) / "records", Path(folder) / "answers.csv"
    if answers.exists():
        raise FileExistsError(f"{answers} holds an earlier class's answers: use another folder")
    records.mkdir(parents=True, exist_ok=True)
    with answers.open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.writer(file)
        table.writerow(["file", *Lie._fields])
        for name, student in files.items():
            record, lie = _case(student, secret)
            lines = [{"format": _HEADER.format, "version": _HEADER.version}, *record]
            (records / name).write_text("".join(f"{json.dumps(x)}\n" for x in lines), "utf-8")
            table.writerow([name, *lie])
    return answers


def load(path: Path | str) -> Record:
    """A record that `hand_out` wrote."""
    with Path(path).open("rb") as file:
        read_header(file, _HEADER)
        return [json.loads(line) for line in file if line.strip()]


def _accusation(work: Work, record: Record) -> object:
    said = work["audit"](deepcopy(record))
    return tuple(said) if isinstance(said, list | tuple) else said


def _honest(work: Work, rng: Random) -> None:
    if (said := _accusation(work, play(None, rng))) is not None:
        raise Problem("lab.check.innocent", got=brief(said))


def _every_lie(work: Work, rng: Random) -> None:
    for how in LIES:
        for who in PLAYERS:
            lie = Lie(who, how, rng.randint(1, 3))
            if (said := _accusation(work, play(lie, rng, hands=3))) != lie:
                raise Problem("lab.check.missed", right=repr(tuple(lie)), got=brief(said))


def own(student: str | int, work: Work, rng: Random) -> None:
    """The part that is tried on the student's own record. It never says what is right."""
    record, lie = _case(student)
    said = _accusation(work, record)
    if _plain(student) in ("", "?"):
        raise Problem("lab.check.no-student")
    if said != lie:
        raise Problem("lab.check.own", got=brief(said))


PARTS = {"honest": _honest, "lies": _every_lie}
