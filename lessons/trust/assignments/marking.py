"""What the checkers share: a toy group, and a way to try a student's function."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any, Literal, TypeAlias

from paizhuo.engine import Problem
from paizhuo.lessons.learner_code import blame, brief

P = 2305843009213691579
"""A safe prime of 61 bits: too many keys to try them all, and far too few for real use."""
Q = P // 2
G = 4
"""Its powers are the Q squares modulo P."""

Function: TypeAlias = Callable[..., Any]
Submission: TypeAlias = Mapping[str, Function]
"""A student's functions, by name."""
Part: TypeAlias = Callable[[Submission, Random], None]
"""Tries the work on fresh cases, and raises a `Problem` that says what is wrong."""


@dataclass(frozen=True)
class PartResult:
    """How one part of an assignment went, and if it is wrong, why."""

    part: str
    outcome: Literal["right", "wrong", "unwritten"]
    problem: Problem | None = None


def expect(
    work: Submission, name: str, arguments: tuple[Any, ...], right: object, why: str
) -> None:
    """Call a function, and complain with the message `why` unless it gives `right`."""
    call = f"{name}({', '.join(map(brief, arguments))})"
    got = work[name](*arguments)
    if got != right:
        raise Problem("lab.check.got", call=call, got=brief(got), right=right, why=Problem(why))


def mark(parts: Mapping[str, Part], work: Submission, rng: Random) -> list[PartResult]:
    marks = []
    for name, part in parts.items():
        try:
            part(work, rng)
        except NotImplementedError:
            marks.append(PartResult(name, "unwritten"))
        except Exception as error:
            marks.append(PartResult(name, "wrong", blame(error)))
        else:
            marks.append(PartResult(name, "right"))
    return marks
