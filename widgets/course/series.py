"""The two ways in which exercises follow one another: a lesson's few, and endless practice."""

import secrets
from collections.abc import Sequence
from functools import partial

from paizhuo.engine import Problem
from paizhuo.engine.game import tidy
from paizhuo.lessons.exercises import Exercise
from paizhuo.lessons.practice import KINDS, MIXTURES, generate
from paizhuo.lessons.progress import Outcome
from paizhuo.widgets.course.panel import entry, push, record, saved
from paizhuo.widgets.course.trainer import Trainer
from paizhuo.widgets.scenes.markup import Child, button, control, h
from paizhuo.widgets.text.words import Words

_MOST_STARS = 3


class Exercises(Trainer):
    """`step:N` goes to the Nth exercise."""

    def __init__(self, exercises: Sequence[Exercise]) -> None:
        self.exercises = exercises
        self._stars = dict.fromkeys((exercise.id for exercise in exercises), 0)
        self._count_stars()
        super().__init__(self._undone(0) or exercises[0])

    def _count_stars(self) -> None:
        progress = saved()
        if not isinstance(progress, Problem):
            self._stars |= {i: t.stars for i, t in progress.items.items() if i in self._stars}

    def _undone(self, start: int) -> Exercise | None:
        in_turn = [*self.exercises[start:], *self.exercises[:start]]
        return next((exercise for exercise in in_turn if not self._stars[exercise.id]), None)

    def _record(self, outcome: Outcome) -> None:
        self._problem = record(self.exercise.id, outcome, rule=self.exercise.rule)
        self._count_stars()
        if self._problem and outcome == "right":
            self._stars[self.exercise.id] = 1

    def _bar(self, words: Words) -> Child:
        steps = []
        for number, exercise in enumerate(self.exercises, 1):
            stars = self._stars[exercise.id]
            steps.append(
                button(
                    f"step:{number}",
                    partial(self._set, exercise),
                    "button small",
                    str(number),
                    h("span", "lesson-stars", "★" * stars + "☆" * (_MOST_STARS - stars)),
                    aria_label=words("exercise.step", number=number, count=stars),
                    aria_pressed=exercise is self.exercise,
                )
            )
        return h("div", "row lesson-steps", steps)

    def _onward(self, words: Words) -> Child:
        place = self.exercises.index(self.exercise) + 1
        after = self.exercises[place] if place < len(self.exercises) else self._undone(place)
        if after is None:
            return h("strong", "", words("exercise.finished"))
        return push(
            "next", partial(self._set, after), words("exercise.next"), "primary", focus=True
        )


class Practice(Trainer):
    """`kind` picks the kind of question, and `seed` and `start` begin again from another seed."""

    def __init__(self, seed: int | str | None, kind: str) -> None:
        self.seed = self._typed_seed = self._or_random(seed)
        self.kind = tidy(kind)
        self.number = self._unaided = 0
        self._clean = True
        super().__init__(generate(self.seed, self.kind, 0))

    @staticmethod
    def _or_random(seed: int | str | None) -> str:
        given = "" if seed is None else str(seed).strip()
        return given or str(1000 + secrets.randbelow(9000))

    def _go(self, number: int) -> None:
        self._set(generate(self.seed, self.kind, number))
        self.number, self._clean = number, True

    def _start(self, kind: str) -> None:
        self.seed = self._typed_seed = self._or_random(self._typed_seed)
        self.kind, self._unaided = kind, 0
        self._go(0)

    def _type_seed(self, text: str) -> None:
        self._typed_seed = text

    def _record(self, outcome: Outcome) -> None:
        self._unaided += self._clean and outcome == "right"
        self._clean = False
        self._problem = record(self.exercise.id, outcome, rule=self.exercise.id)

    def _bar(self, words: Words) -> Child:
        options = [
            h("option", "", words(f"exercise.kind.{kind}"), value=kind)
            for kind in (*MIXTURES, *KINDS)
        ]
        kinds = h("select", "entry", options, value=self.kind, aria_label=words("exercise.kinds"))
        start = push("start", lambda: self._start(self.kind), words("exercise.start"))
        label = words("exercise.seed")
        return [
            control("kind", self._start, kinds),
            entry("seed", label, self._typed_seed, self._type_seed, start, size=10, maxlength=40),
            h("span", "", words("exercise.score", number=self.number + 1, right=self._unaided)),
        ]

    def _onward(self, words: Words) -> Child:
        return push(
            "next", lambda: self._go(self.number + 1), words("exercise.next"), "primary", focus=True
        )
