"""Running an assignment's checker, and showing its marks."""

from collections.abc import Mapping
from functools import partial

from paizhuo.lessons.trust.assignments import club, commitments, keys, marked
from paizhuo.lessons.trust.assignments.marking import Function, Mark, Part, Work, mark
from paizhuo.widgets.course.panel import record
from paizhuo.widgets.labs.exhibit import Exhibit
from paizhuo.widgets.scenes.markup import Child, h

ASSIGNMENTS: Mapping[str, tuple[str, tuple[str, ...], Mapping[str, Part]]] = {
    "commitments": ("assignments-1-commitments", commitments.FUNCTIONS, commitments.PARTS),
    "marked": ("assignments-2-marked-cards", marked.FUNCTIONS, marked.PARTS),
    "keys": ("assignments-3-rogue-key", keys.FUNCTIONS, keys.PARTS),
    "audit": ("assignments-4-who-cheated", club.FUNCTIONS, club.PARTS),
}
"""The notebook, the functions to write and the parts to pass."""
_SIGNS = {"right": ("good", "✓"), "wrong": ("bad", "✗"), "unwritten": ("quiet", "○")}


class Marks(Exhibit):
    def __init__(self, name: str, notebook: str, parts: Mapping[str, Part], work: Work) -> None:
        super().__init__(name)
        self.marks = mark(parts, work, self._rng)
        self.solved = all(each.outcome == "right" for each in self.marks)
        for each in self.marks:
            if each.outcome != "unwritten":
                self._unsaved = record(f"{name}-{each.part}", each.outcome, rule=notebook)

    def _line(self, mark: Mark) -> Child:
        words, (colour, sign) = self.words, _SIGNS[mark.outcome]
        title = words(f"lab.part.{mark.part}")
        verdict = words("lab.check.part", part=title, outcome=mark.outcome)
        why = mark.problem is not None and h("p", "why", words.tell(mark.problem))
        return h("li", "", h("div", "", h("p", colour, f"{sign} ", verdict), why))

    def draw(self) -> Child:
        return h("ul", "list", map(self._line, self.marks))


def check(assignment: str, *functions: Function, student: str | int = "") -> Marks:
    """Try an assignment's functions on fresh cases. `student` names the record of "audit"."""
    if assignment not in ASSIGNMENTS:
        raise ValueError(f"no assignment {assignment!r}; choose from {', '.join(ASSIGNMENTS)}")
    notebook, names, parts = ASSIGNMENTS[assignment]
    if len(functions) != len(names):
        raise TypeError(f"{assignment!r} takes these functions, in order: {', '.join(names)}")
    if assignment == "audit":
        parts = {**parts, "own": partial(club.own, student)}
    return Marks(assignment, notebook, parts, dict(zip(names, functions, strict=True)))
