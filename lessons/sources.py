"""The notebooks' sources: each holds both languages' prose around one set of code cells."""

import re
import tomllib
from collections.abc import Iterator, Mapping

import msgspec
from msgspec import Struct


class Text(Struct, frozen=True, forbid_unknown_fields=True):
    """The same thing said in English and in Simplified Chinese."""

    en: str
    zh: str


class Wording(Struct, frozen=True, forbid_unknown_fields=True):
    """A quiz's text in one language. `why` is shown after the guess."""

    question: str
    options: tuple[str, ...]
    why: str


class Quiz(Struct, frozen=True, forbid_unknown_fields=True):
    """A prediction. Options count from 1."""

    answer: int | tuple[int, ...]
    en: Wording
    zh: Wording

    def __post_init__(self) -> None:
        count = len(self.en.options)
        if len(self.zh.options) != count or not all(1 <= n <= count for n in self.right):
            raise ValueError("both languages need the same options, with the answer among them")

    @property
    def right(self) -> tuple[int, ...]:
        return (self.answer,) if isinstance(self.answer, int) else self.answer


class Source(Struct, frozen=True, forbid_unknown_fields=True):
    """One notebook. Its id is the name of its file, `TRACK-NUMBER-SLUG`."""

    id: str
    title: Text
    teaches: Text
    minutes: int | None = None
    tasks: tuple[str, ...] = ()
    """What the notebook records in a learner's progress, besides its quizzes and exercises."""
    cells: tuple[Text | str, ...] = ()
    """Prose, or code."""
    quizzes: Mapping[str, Quiz] = {}

    @property
    def track(self) -> str:
        return self.id.partition("-")[0]

    @property
    def path(self) -> str:
        return f"{self.id}.ipynb"

    @property
    def code(self) -> list[str]:
        return [cell for cell in self.cells if isinstance(cell, str)]

    @property
    def stages(self) -> list[str]:
        """The names of the groups of exercises that its cells show."""
        return re.findall(r'\.exercises\("([^"]+)"\)', "\n".join(self.code))


def _blocks(parts: list[str]) -> Iterator[tuple[str, str, str]]:
    for marker, body in zip(parts[::2], parts[1::2], strict=True):
        kind, _, name = marker.strip().partition(" ")
        yield kind, name, body.strip("\n")


def read(name: str, text: str) -> Source:
    """Parse a source, or raise `ValueError`."""
    header, *parts = re.split(r"^%% (.+)\n", text, flags=re.MULTILINE)
    cells: list[Text | str] = []
    quizzes = {}
    blocks = _blocks(parts)
    for kind, label, body in blocks:
        if kind == "code":
            cells.append(body)
        elif kind == "quiz":
            quizzes[label] = msgspec.convert(tomllib.loads(body), Quiz)
        elif kind == "en" and (chinese := next(blocks, None)) and chinese[0] == "zh":
            cells.append(Text(body, chinese[2]))
        else:
            raise ValueError(f"expected code, a quiz, or en and then zh, at: {body[:60]}")
    source = msgspec.convert({"id": name, **tomllib.loads(header)}, Source)
    return msgspec.structs.replace(source, cells=tuple(cells), quizzes=quizzes)
