"""What a benchmark reports, and how contenders are timed so that a busy machine favours none."""

import gc
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any, TypeAlias

Work: TypeAlias = Callable[[], int]
"""Does some work, and returns how many units of it: deals, decisions or hands."""


@dataclass(frozen=True)
class Aim:
    value: float
    """What was measured."""
    bound: float
    at_least: bool

    @property
    def met(self) -> bool:
        return self.value >= self.bound if self.at_least else self.value <= self.bound


def at_least(bound: float, value: float) -> Aim:
    return Aim(value, bound, at_least=True)


def at_most(bound: float, value: float) -> Aim:
    return Aim(value, bound, at_least=False)


class Figure:
    """One line of the report. `params` are the measurements, which fill in `template`."""

    def __init__(self, template: str, aim: Aim | None = None, /, **params: Any) -> None:
        self.template, self.aim, self.params = template, aim, params

    def __str__(self) -> str:
        text = self.template.format(**self.params)
        if self.aim is None:
            return text
        side = "at least" if self.aim.at_least else "at most"
        return f"{text} Aim: {side} {self.aim.bound:g}, {'met' if self.aim.met else 'NOT MET'}."

    def fields(self) -> dict[str, Any]:
        aim = {**vars(self.aim), "met": self.aim.met} if self.aim else None
        return {"text": str(self), **self.params, "aim": aim}


def race(
    contenders: Sequence[Work], rounds: int, clock: Callable[[], float] = time.process_time
) -> list[list[float]]:
    """Each contender's CPU seconds for a unit of its work, round by round.

    They take turns, in the opposite order every other round, so that a drift in speed cancels.
    """
    costs: list[list[float]] = [[] for _ in contenders]
    order = list(zip(contenders, costs, strict=True))
    for _ in range(rounds):
        for work, cost in order:
            gc.collect()  # Nobody pays for another's litter.
            began = clock()
            units = work()
            cost.append((clock() - began) / units)
        order.reverse()
    return costs


def ratios(over: Iterable[float], under: Iterable[float]) -> dict[str, float]:
    """The median and the range of a ratio that is taken within each round."""
    each = [a / b for a, b in zip(over, under, strict=True)]
    return {"ratio": median(each), "low": min(each), "high": max(each)}


def scaled(count: int, effort: float) -> int:
    return max(1, round(count * effort))
