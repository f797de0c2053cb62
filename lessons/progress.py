"""What a learner has done, in one file that any number of kernels may add to at once."""

import json
import os
import secrets
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Annotated, Literal, Self, TypeAlias, get_args

import msgspec
from filelock import FileLock
from msgspec import Meta, Struct, field

from paizhuo.engine import Problem
from paizhuo.p2p.storage import durable
from paizhuo.p2p.storage.home import home

FORMAT = "paizhuo-progress"
VERSION = 1
LONGEST_NAME = 60
LONGEST_TEXT = 200
"""Characters in any field. A name that was typed into the file itself may pass `LONGEST_NAME`."""
LARGEST_FILE = 1_000_000
_SECONDS_TO_LOCK = 30
_UNSEEN = ("Cc", "Cf", "Cs")

Outcome: TypeAlias = Literal["right", "wrong", "hint", "answer"]
Count: TypeAlias = Annotated[int, Meta(ge=0, le=10**9)]
Text: TypeAlias = Annotated[str, Meta(max_length=LONGEST_TEXT)]


class Tally(Struct):
    """One exercise, quiz or task."""

    rule: Text
    right: Count = 0
    wrong: Count = 0
    hints: Count = 0
    answers: Count = 0
    done: bool = False
    stars: Annotated[int, Meta(ge=0, le=3)] = 0
    """Earned by the first right answer: 3 unaided, 2 after a slip or a hint, 1 once shown."""

    def add(self, outcome: Outcome) -> None:
        self.wrong += outcome == "wrong"
        self.hints += outcome == "hint"
        self.answers += outcome == "answer"
        if outcome == "right":
            self.right += 1
            self.done = True
            self.stars = self.stars or (1 if self.answers else 2 if self.wrong or self.hints else 3)


class Progress(Struct, kw_only=True):
    format: str = FORMAT
    version: Count = VERSION
    learner: Text = field(default_factory=lambda: secrets.token_hex(8))
    """Tells two learners of one name apart, and two exports of one learner as such."""
    name: Text = ""
    items: dict[Text, Tally] = {}

    def encode(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=1) + b"\n"

    @property
    def effort(self) -> int:
        """Only ever grows, so the later of two exports has no less."""
        return sum(t.right + t.wrong + t.hints + t.answers for t in self.items.values())


def read(path: Path) -> Progress:
    """Open a progress file, or raise a `Problem` that names it."""
    try:
        with path.open("rb") as file:
            return _decode(file.read(LARGEST_FILE + 1), path)
    except OSError as error:
        raise Problem("course.error.file", file=str(path), why=error.strerror) from error


def _decode(data: bytes, path: Path) -> Progress:
    if len(data) > LARGEST_FILE:
        raise Problem("course.error.foreign", file=str(path))
    try:
        plain = json.loads(data)
        if not isinstance(plain, dict) or plain.get("format") != FORMAT:
            raise Problem("course.error.foreign", file=str(path))
        if isinstance(version := plain.get("version"), int) and version > VERSION:
            raise Problem("course.error.newer", file=str(path))
        if missing := [name for name in Progress.__struct_fields__ if name not in plain]:
            raise ValueError(f"no `{missing[0]}`")
        progress = msgspec.convert(plain, Progress)
        progress.encode()  # JSON can spell half a character, which could never be saved again.
    except (ValueError, RecursionError) as error:
        raise Problem("course.error.damaged", file=str(path), why=str(error)[:200]) from error
    return progress


@dataclass(frozen=True)
class Store:
    """The file in which progress is kept. One that cannot be read is never written over."""

    path: Path

    @classmethod
    def here(cls) -> Self:
        return cls(home() / "progress.json")

    def load(self) -> Progress:
        # Windows cannot replace a file that is open, so readers take the lock too.
        with self._locked():
            return self._current()

    def record(self, item: str, outcome: Outcome, *, rule: str, done: bool = False) -> None:
        """Count an attempt, a hint or an answer shown. `done` ticks the item off regardless."""
        if outcome not in get_args(Outcome):
            raise ValueError(f"an outcome is one of {get_args(Outcome)}, not {outcome!r}")
        with self._changing() as progress:
            tally = progress.items.setdefault(item, Tally(rule))
            tally.add(outcome)
            tally.done |= done

    def rename(self, name: str) -> None:
        shown = (c for c in " ".join(name.split()) if unicodedata.category(c) not in _UNSEEN)
        name = unicodedata.normalize("NFC", "".join(shown)).strip()
        if not 1 <= len(name) <= LONGEST_NAME:
            raise Problem("course.error.name", most=LONGEST_NAME)
        with self._changing() as progress:
            progress.name = name

    def set_aside(self) -> Path | None:
        """Make way for another learner, and return where the file was moved."""
        with self._locked():
            if not self.path.exists():
                return None
            names = (self.path.with_stem(f"{self.path.stem}-{number}") for number in count(1))
            kept = self.path.rename(next(name for name in names if not os.path.lexists(name)))
            durable.sync_folder(kept.parent)
            return kept

    def _current(self) -> Progress:
        return read(self.path) if self.path.exists() else Progress()

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            durable.make_folder(self.path.parent)
            with FileLock(self.path.with_suffix(".lock"), timeout=_SECONDS_TO_LOCK):
                yield
        except OSError as error:
            why = error.strerror or str(error)
            raise Problem("course.error.file", file=str(self.path), why=why) from error

    @contextmanager
    def _changing(self) -> Iterator[Progress]:
        with self._locked():
            progress = self._current()
            yield progress
            data = progress.encode()
            try:
                _decode(data, self.path)
            except Problem:  # Saving it would lock the learner out of all that they have done.
                raise Problem("files.progress.too-much", file=str(self.path)) from None
            durable.write(self.path, data)
