"""Exercises as data. None holds its answer: `judge` gets that from the engine."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from paizhuo.engine import Event, Problem
from paizhuo.lessons.sources import Source, Text, sources

FOLDER = Path(__file__).with_name("stages")


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """A position in which the learner, at seat 0, either reaches a `goal` or is asked something.

    A *pattern* is the last part of an event's code and any of its parameters: `wood seat=1`.
    A *scripted move* is a seat and a move, or `time` for the move made when time runs out.
    """

    id: str
    rule: str
    task: Text | Event
    hint: Text | Event
    position: Mapping[str, Any] = field(default_factory=dict)
    """The arguments of the game's `position`, with `?` for a hand dealt by chance."""
    deal: Mapping[str, Any] | None = None
    """Or else a new hand: its `seats`, its `seed` and the top of its `stock`."""
    before: tuple[str, ...] = ()
    """Scripted moves that lead up to the exercise."""
    then: tuple[str, ...] = ()
    """Scripted moves that follow the learner's move or answer."""
    goal: tuple[str, ...] = ()
    """Patterns that must come about, and after `!`, patterns that must not."""
    moves: int = 1
    """How many moves reach the goal. The first must already meet the goal's first pattern."""
    ask: str = ""
    """One of `probes.PROBES`, and its arguments."""
    aids: bool = False
    covered: bool = False
    """Whether the table would give the answer away, and so is shown only afterwards."""
    told: tuple[str, ...] = ()
    """Patterns of the events, before the answer or after it, that are part of the question."""

    @property
    def game(self) -> str:
        return self.rule.partition(".")[0]


def _exercise(game: str, entry: dict[str, Any]) -> Exercise:
    fields: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in entry.items()}
    fields["rule"] = f"{game}.{entry['rule']}"
    fields["id"] = f"{fields['rule']}/{entry['id']}"
    fields["task"], fields["hint"] = Text(**entry["task"]), Text(**entry["hint"])
    return Exercise(**fields)


@cache
def stages() -> Mapping[str, tuple[Exercise, ...]]:
    """The exercises in the groups in which a notebook shows them."""
    found = {}
    for path in sorted(FOLDER.glob("*.toml")):
        data = tomllib.loads(path.read_text(encoding="utf-8"))
        game = data.pop("game")
        for name, entries in data.items():
            found[name] = tuple(_exercise(game, entry) for entry in entries)
    return found


def find_stage(name: str) -> tuple[Exercise, ...]:
    if name not in stages():
        raise Problem("course.error.unknown", name=name)
    return stages()[name]


def stages_of(source: Source) -> list[str]:
    return re.findall(r'\.exercises\("([^"]+)"\)', "\n".join(source.code))


@cache
def untaught(exercise: str) -> frozenset[str]:
    """The rules that no lesson up to this exercise's own has taught. Practice assumes them all."""
    taught: set[str] = set()
    for source in sources().values():
        lesson = [each for name in stages_of(source) for each in find_stage(name)]
        taught |= {each.rule for each in lesson}
        if any(each.id == exercise for each in lesson):
            return frozenset(each.rule for stage in stages().values() for each in stage) - taught
    return frozenset()


def items_of(source: Source) -> list[str]:
    """The id of everything that there is to do in a notebook."""
    exercises = [exercise.id for name in stages_of(source) for exercise in find_stage(name)]
    return [*source.quizzes, *exercises, *source.tasks]
