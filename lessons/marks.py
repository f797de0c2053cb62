"""A learner's progress, summed up by notebook and by rule."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from paizhuo.lessons.progress import Progress, Tally
from paizhuo.lessons.sources import Source
from paizhuo.lessons.syllabus import items_of, sources, stages


class Mark(NamedTuple):
    """A row of the teacher's report: one learner's totals under one rule."""

    rule: str
    exercises: int
    done: int
    attempts: int
    wrong: int
    hints: int
    answers: int
    stars: int


def completion(progress: Progress, source: Source) -> tuple[int, int, int]:
    """How many of a notebook's items are done, how many there are, and the stars earned."""
    items = items_of(source)
    tallies = [progress.items[item] for item in items if item in progress.items]
    return sum(t.done for t in tallies), len(items), sum(t.stars for t in tallies)


@cache
def _syllabus() -> Counter[str]:
    """How many things there are to do under each rule, and under each notebook's own id."""
    by_rule = Counter(exercise.rule for stage in stages().values() for exercise in stage)
    totals = Counter(dict(sorted(by_rule.items())))
    for source in sources().values():
        # Each kind of practice has a row of its own.
        practice = source.track == "practice"
        totals.update([*source.tasks] if practice else [source.id] * len(source.tasks))
        totals[source.id] += len(source.quizzes)
    return +totals


def marks(progress: Progress) -> Iterator[Mark]:
    """A mark for every rule, touched or not, and then for whatever else the learner has done."""
    by_rule: defaultdict[str, list[Tally]] = defaultdict(list, {rule: [] for rule in _syllabus()})
    for tally in sorted(progress.items.values(), key=lambda tally: tally.rule):
        by_rule[tally.rule].append(tally)
    for rule, tallies in by_rule.items():
        yield Mark(
            rule,
            exercises=max(_syllabus()[rule], len(tallies)),
            done=sum(tally.done for tally in tallies),
            attempts=sum(tally.right + tally.wrong for tally in tallies),
            wrong=sum(tally.wrong for tally in tallies),
            hints=sum(tally.hints for tally in tallies),
            answers=sum(tally.answers for tally in tallies),
            stars=sum(tally.stars for tally in tallies),
        )
