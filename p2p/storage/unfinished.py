"""What there is to go back to: single tables, whole classrooms, and journals that will not open."""

import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from paizhuo.p2p.core.errors import TableError
from paizhuo.p2p.storage.saved import HeldJournal, Saved, Unopenable, read_journals

UNPLAYED_SECONDS = 24 * 3600
"""How long a closed classroom is kept if none of its tables is in play."""
_OPENING_SECONDS = 60
"""The longest gap between the opening of one of a classroom's tables and the next."""


@dataclass(frozen=True)
class Classroom:
    """Relayed tables that were opened together, by their numbers on the board."""

    tables: dict[int, Saved]

    @property
    def first(self) -> Saved:
        return self.tables[min(self.tables)]

    @property
    def is_lone_relay(self) -> bool:
        """One table with no number, such as `Table.host(name=None)` opens. It needs no board."""
        return len(self.tables) == 1 and self.first.classroom is None

    @property
    def modified(self) -> float:
        return max(saved.modified for saved in self.tables.values())

    @property
    def in_use(self) -> bool:
        return any(saved.in_use for saved in self.tables.values())


def unfinished(home: Path | None = None) -> tuple[list[Saved | Classroom], list[Unopenable]]:
    """What can be resumed and what cannot, each newest first. Lapsed classrooms are deleted."""
    tables, unopenable = read_journals(home)
    found: list[Saved | Classroom] = [saved for saved in tables if saved.role != "relay"]
    for classroom in _classrooms(saved for saved in tables if saved.role == "relay"):
        if _lapsed(classroom):
            for saved in classroom.tables.values():
                with suppress(TableError, OSError):
                    HeldJournal(saved.path).release(delete=True)
        else:
            found.append(classroom)
    return sorted(found, key=lambda each: -each.modified), unopenable


def _classrooms(relays: Iterable[Saved]) -> list[Classroom]:
    """A journal names no classroom, but one's tables open in order, at once, on the same terms.

    Journals of version 1 have no number, so they are numbered as they opened, and then by port.
    """
    rooms: list[dict[int, Saved]] = []
    for saved in sorted(relays, key=lambda s: (s.opened, s.classroom or 0, s.port)):
        earlier = [room for room in rooms if _follows(saved, room[max(room)])]
        if not earlier:
            rooms.append({})
        room = (earlier or rooms)[-1]
        room[saved.classroom or len(room) + 1] = saved
    return list(map(Classroom, rooms))


def _follows(saved: Saved, last: Saved) -> bool:
    if saved.terms != last.terms or saved.opened - last.opened > _OPENING_SECONDS:
        return False
    if saved.classroom is None or last.classroom is None:
        return saved.classroom == last.classroom
    return saved.classroom > last.classroom


def _lapsed(classroom: Classroom) -> bool:
    unplayed = all(saved.classroom and not saved.started for saved in classroom.tables.values())
    return unplayed and not classroom.in_use and time.time() - classroom.modified > UNPLAYED_SECONDS
