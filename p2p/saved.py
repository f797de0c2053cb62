"""Journals on disk: making, finding, and holding one against other processes."""

import os
import secrets
import time
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from paizhuo.p2p import durable
from paizhuo.p2p.core.errors import Garbage, TableError, Unreadable
from paizhuo.p2p.core.signing import Chartered, read_charter
from paizhuo.p2p.home import home as default_home
from paizhuo.p2p.journal import HEADER, Journal, Profile, entries
from paizhuo.p2p.lines import read_header

HANDOVER_SECONDS = 20


@dataclass(frozen=True)
class Saved:
    """A table that can be resumed."""

    path: Path
    name: str | None
    """Who sat here; None for a watcher or a relay."""
    game: str
    players: tuple[str, ...]
    number: int
    modified: float
    in_use: bool


def _lock(path: Path) -> FileLock:
    return FileLock(path.with_suffix(".lock"), thread_local=False)


def _in_use(path: Path) -> bool:
    try:
        with _lock(path).acquire(blocking=False):
            return False
    except Timeout:
        return True


def _describe(path: Path) -> Saved | None:
    profile, names = None, list[str]()
    with path.open("rb") as file:
        for _, entry in entries(file):
            if isinstance(entry, Profile):
                profile = entry
            elif isinstance(entry, Chartered):
                names = [seat.name for seat in read_charter(entry.payload).seats]
    if profile is None or profile.terms is None:
        return None
    mine = [sitter.name for sitter in profile.sitters]
    name, modified = next(iter(mine), None), path.stat().st_mtime
    players = tuple(names or mine)
    return Saved(path, name, profile.terms.game, players, profile.number, modified, _in_use(path))


def saved_tables(home: Path | None = None) -> list[Saved]:
    """The unfinished tables, newest first. `Table.resume` says what ails one that is left out."""
    found = []
    for path in ((home or default_home()) / "journals").glob("*.jsonl"):
        try:
            found.append(_describe(path))
        except (OSError, Unreadable, Garbage):
            continue
    return sorted(filter(None, found), key=lambda saved: -saved.modified)


class HeldJournal:
    """A journal under its lock. A newcomer asks for it with a file, and never breaks the lock."""

    def __init__(self, path: Path, profile: Profile | None = None) -> None:
        self.path = path
        try:
            with ExitStack() as undo:
                if profile:
                    durable.make_folder(path.parent, 0o700)
                else:  # Before the lock: a wrong file must neither gain one nor unseat anyone.
                    with path.open("rb") as file:
                        read_header(file, HEADER)
                self._lock, self._request = _lock(path), path.with_suffix(".quit")
                undo.callback(self._lock.release)
                self._acquire()
                private = partial(os.open, mode=0o600)
                self._file = open(path, "x+b" if profile else "r+b", 0, opener=private)  # noqa: SIM115
                undo.callback(self.release, delete=profile is not None)
                sync = partial(durable.sync, self._file.fileno())
                self.journal = Journal(self._file, sync, profile)
                if profile:
                    durable.sync_folder(path.parent)
                undo.pop_all()
        except OSError as error:
            raise TableError("table.error.file", path=str(path), why=error.strerror) from None

    @classmethod
    def create(cls, home: Path, profile: Profile) -> "HeldJournal":
        name = f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(4)}.jsonl"
        return cls(home / "journals" / name, profile)

    def _acquire(self) -> None:
        try:
            self._lock.acquire(timeout=0.2)
        except Timeout:
            self._request.touch()
            try:
                self._lock.acquire(timeout=HANDOVER_SECONDS)
            except Timeout:
                raise TableError("table.error.journal-held", path=str(self.path)) from None
        finally:
            self._request.unlink(missing_ok=True)

    @property
    def wanted(self) -> bool:
        """Whether another process is asking for this journal."""
        return self._request.exists()

    def release(self, *, delete: bool = False) -> None:
        self._file.close()
        try:
            if delete:
                self.path.unlink(missing_ok=True)
        finally:
            self._lock.release()
        if delete:
            self.path.with_suffix(".lock").unlink(missing_ok=True)
