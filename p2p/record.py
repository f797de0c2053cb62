"""The record of a match: writing it, and verifying it with the judge that played it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import msgspec

from paizhuo.engine import Event
from paizhuo.engine.game import AnyGame
from paizhuo.engine.games import GAMES
from paizhuo.p2p import durable, limits
from paizhuo.p2p.core.chronicle import OnHand
from paizhuo.p2p.core.errors import Garbage, TableError, Unreadable
from paizhuo.p2p.core.match import Match
from paizhuo.p2p.core.messages import Entry
from paizhuo.p2p.core.referee import Receipt
from paizhuo.p2p.core.signing import Chartered, Signed, decode
from paizhuo.p2p.lines import Header, line, lines, read_header
from paizhuo.p2p.status import Standing

HEADER = Header("paizhuo-record", 1)
_LINE: msgspec.json.Decoder[Chartered | Signed] = msgspec.json.Decoder(Chartered | Signed)


@dataclass(frozen=True, kw_only=True)
class Report(Standing):
    """A record's standing, as far as it could be followed."""

    problem: Event | None = None
    """For an altered record, what is wrong with which line."""


def write_record(match: Match, path: Path) -> None:
    durable.make_folder(path.parent)
    with durable.replacing(path) as file:  # The journal is deleted next, leaving only this.
        file.write(line(HEADER))
        file.writelines(map(line, match.transcript()))


def verify(
    path: Path | str, *, games: Mapping[str, AnyGame] = GAMES, on_hand: OnHand | None = None
) -> Report:
    """Audit a record offline. Raises `Unreadable` if it is not one that this release reads.

    `on_hand` gets each hand's number, the players' names and its history, void hands too.
    """
    try:
        if Path(path).stat().st_size > limits.RECORD:
            raise Unreadable("table.error.large-record", limit=limits.RECORD >> 20)
        with Path(path).open("rb") as file:
            read_header(file, HEADER)
            match, problem = _follow(file, games, on_hand)
    except BrokenPipeError:  # from a reader that `on_hand` prints to, and not from the file
        raise
    except OSError as error:
        raise Unreadable("table.error.file", path=str(path), why=error.strerror) from None
    if match is None:
        return Report(verdict="altered", problem=problem or Event("table.altered.no-charter"))
    if problem:
        return Report(**vars(match.standing()) | {"verdict": "altered"}, problem=problem)
    match.cut_short()
    if match.referee.conviction:
        return Report(**vars(match.standing()) | {"verdict": "misconduct"})
    finished = match.referee.finished
    return Report(**vars(match.standing()) | {"verdict": "sound" if finished else "unfinished"})


def _follow(
    file: BinaryIO, games: Mapping[str, AnyGame], on_hand: OnHand | None
) -> tuple[Match | None, Event | None]:
    match: Match | None = None
    adrift = None  # The first line that has not joined the chain.
    for number, text in enumerate(lines(file), 2):
        if not text.strip():
            continue
        try:
            item = decode(_LINE, text)
        except Garbage:
            if match and not match.referee.over and not text.endswith(b"\n"):
                break  # A copy cut off in mid-line is unfinished, not forged.
            return match, Event("table.altered.unreadable", {"line": number})
        try:
            if isinstance(item, Signed):
                if match is None:
                    return None, Event("table.altered.no-charter")
                if match.referee.receive(Entry.read(item)) is Receipt.STRAY:
                    return match, Event("table.altered.chain", {"line": adrift or number})
            elif match is None:
                match = Match(item, games, on_hand=on_hand)
            elif adrift or match.index(_follows(item)) != len(match.tables) - 1:
                return match, Event("table.altered.chain", {"line": adrift or number})
            else:
                match.carry_on(item)
        except Garbage:
            return match, Event("table.altered.signature", {"line": number})
        except TableError as error:
            raise Unreadable(error.code, **error.params) from None
        if match.referee.conviction:
            return match, None
        adrift = (adrift or number) if match.referee.log.holding else None
    return match, Event("table.altered.chain", {"line": adrift}) if adrift else None


def _follows(chartered: Chartered) -> bytes | None:
    after = chartered.open().after
    return after.table if after else None
