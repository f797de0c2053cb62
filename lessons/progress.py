"""What a learner has done, in the one format in which it is saved and handed in."""

import json
import secrets
import unicodedata
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from typing import Annotated, Literal, TypeAlias, get_args

import msgspec
from msgspec import Meta, Struct, field

from paizhuo.engine import Problem

FORMAT = "paizhuo-progress"
VERSION = 1
LONGEST_NAME = 60
LONGEST_TEXT = 200
"""Characters in any field. A name that was typed into the file itself may pass `LONGEST_NAME`."""
LARGEST_FILE = 1_000_000
_UNSEEN = ("Cc", "Cf", "Cs")

Outcome: TypeAlias = Literal["right", "wrong", "hint", "answer"]
Count: TypeAlias = Annotated[int, Meta(ge=0, le=10**9)]
Text: TypeAlias = Annotated[str, Meta(max_length=LONGEST_TEXT)]


class Tally(Struct):
    """How often a learner was right, wrong or helped in one exercise, quiz or task."""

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
    """One learner's name, and a tally for each thing that they have tried."""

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


def decode(data: bytes, file: str) -> Progress:
    """The progress that a file holds, or a `Problem` that names the file."""
    if len(data) > LARGEST_FILE:
        raise Problem("course.error.foreign", file=file)
    try:
        plain = json.loads(data.decode("utf-8-sig"))
        if not isinstance(plain, dict) or plain.get("format") != FORMAT:
            raise Problem("course.error.foreign", file=file)
        if isinstance(version := plain.get("version"), int) and version > VERSION:
            raise Problem("course.error.newer", file=file)
        if missing := [name for name in Progress.__struct_fields__ if name not in plain]:
            raise ValueError(f"no `{missing[0]}`")
        progress = msgspec.convert(plain, Progress)
        progress.encode()  # JSON can spell half a character, which could never be saved again.
    except (ValueError, RecursionError) as error:
        raise Problem("course.error.damaged", file=file, why=str(error)[:200]) from error
    return progress


class ProgressStore(ABC):
    """Where a host keeps one learner's progress. Each method may raise a `Problem`."""

    @abstractmethod
    def load(self) -> Progress: ...

    @abstractmethod
    def changing(self) -> AbstractContextManager[Progress]:
        """The progress as it is now, which is saved when the block ends."""

    @abstractmethod
    def export(self) -> str:
        """Make a copy to hand in, and return where it is."""

    @abstractmethod
    def set_aside(self) -> str | None:
        """Make way for another learner, and return where any earlier progress now is."""

    def record(self, item: str, outcome: Outcome, *, rule: str, done: bool = False) -> None:
        """Count an attempt, a hint or an answer shown. `done` ticks the item off regardless."""
        if outcome not in get_args(Outcome):
            raise ValueError(f"an outcome is one of {get_args(Outcome)}, not {outcome!r}")
        with self.changing() as progress:
            tally = progress.items.setdefault(item, Tally(rule))
            tally.add(outcome)
            tally.done |= done

    def rename(self, name: str) -> None:
        shown = (c for c in " ".join(name.split()) if unicodedata.category(c) not in _UNSEEN)
        name = unicodedata.normalize("NFC", "".join(shown)).strip()
        if not 1 <= len(name) <= LONGEST_NAME:
            raise Problem("course.error.name", most=LONGEST_NAME)
        with self.changing() as progress:
            progress.name = name
