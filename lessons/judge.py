"""One try at an exercise. The engine plays it out, so whatever reaches the goal is right."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from paizhuo.engine import Event, Problem, Refusal, five_elements, four_colours
from paizhuo.engine.game import tidy
from paizhuo.lessons.exercises import Exercise, untaught
from paizhuo.lessons.probes import PROBES, Answer, Solution
from paizhuo.lessons.scene import LEARNER, Scene, matches

_MINUS = str.maketrans("−–—", "---", " ,")


def read_number(text: str) -> int:
    try:
        return int(tidy(text).translate(_MINUS))
    except ValueError:
        raise Problem("exercise.error.number") from None


class Attempt:
    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise
        self.scene = Scene(exercise)
        self.right: bool | None = None
        """None until the attempt is over."""
        self.rule = exercise.rule
        """The rule that explains the verdict: the exercise's own, unless a move broke another."""
        self.remarks: list[Event | Problem] = []
        """What the engine says beyond the scene's events: a refusal, or why a play was a bluff."""
        self._turns = 0

    @property
    def story(self) -> list[Event | Problem]:
        """What came of the attempt."""
        return [*self.scene.events, *self.remarks]

    def play(self, move: Any) -> None:
        """A move that only a later lesson could explain is no try, and raises a `Problem`."""
        scene, exercise = self.scene, self.exercise
        view, laying = scene.view, scene.choosing_meld
        try:
            scene.play(move, () if self._turns else exercise.then)
        except Refusal as refusal:
            if refusal.rule in untaught(exercise.id):
                raise Problem("exercise.later") from refusal
            self.remarks.append(refusal)
            self.right, self.rule = False, refusal.rule
            return
        if isinstance(view, five_elements.View) and (bluff := view.bluff(move)):
            self.remarks.append(bluff)
        self._turns += not laying
        if scene.choosing_meld:
            return
        if self._turns == exercise.moves or not self._meets(exercise.goal[0]):
            self.right = all(map(self._meets, exercise.goal))

    def _meets(self, goal: str) -> bool:
        pattern = goal.removeprefix("!")
        return any(matches(event, pattern) for event in self.scene.events) == (pattern == goal)

    def answer(self, given: Answer) -> None:
        """A wrong answer is not played out, since that would give the right one away."""
        exercise = self.exercise
        self.right = given in solution(exercise).right
        if exercise.ask.startswith("wait"):
            # The card chosen is turned up, so that the learner sees whether it wins.
            turned = {"turn": LEARNER, "drawn": given, "to_discard": False}
            trial = Attempt(
                replace(exercise, position={**exercise.position, **turned}, goal=("won",))
            )
            trial.play(four_colours.Move("win"))
            self.scene, self.remarks = trial.scene, trial.remarks
        elif self.right:
            self.scene.follow(exercise.then)


def played_out(exercise: Exercise) -> Scene:
    """A question's scene as it ends."""
    scene = Scene(exercise)
    scene.follow(exercise.then)
    return scene


def solution(exercise: Exercise) -> Solution:
    name, *arguments = exercise.ask.split()
    return PROBES[name](played_out(exercise), *arguments)


def told(exercise: Exercise) -> list[Event]:
    """The events that are part of a question."""
    events = played_out(exercise).dealer.hand.events if exercise.told else []
    return [event for event in events if any(matches(event, p) for p in exercise.told)]


def lines(exercise: Exercise, start: Sequence[Any] = ()) -> Iterator[tuple[list[Any], bool]]:
    """Every legal way to play an exercise, and whether it is right."""
    attempt = Attempt(exercise)
    for move in start:
        attempt.play(move)
    if attempt.right is not None:
        yield list(start), attempt.right
        return
    for move in attempt.scene.view.moves:
        yield from lines(exercise, [*start, move])
        if isinstance(move, five_elements.Move) and move.alarm:
            yield from lines(exercise, [*start, move.without_alarm()])
