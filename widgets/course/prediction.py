"""Predict, then see."""

from collections.abc import Callable
from functools import partial
from html import escape

import ipywidgets

from paizhuo.lessons.learner_code import blame
from paizhuo.lessons.sources import Text
from paizhuo.lessons.syllabus import find_quiz
from paizhuo.widgets.course.panel import Panel, record
from paizhuo.widgets.course.prose import localised
from paizhuo.widgets.scenes.markup import Child, button, flags, h
from paizhuo.widgets.text.words import Words


class QuizCard(Panel):
    def __init__(self, name: str, chosen: Callable[[], object]) -> None:
        self._name = name
        self._source, self._quiz = find_quiz(name)
        self._chosen = chosen
        self.choice: int | None = None
        super().__init__()

    def _choose(self, number: int) -> None:
        self.choice = number
        right = number in self._quiz.right
        self._problem = record(
            self._name, "right" if right else "wrong", rule=self._source.id, done=True
        )
        # What there is to see may take a while.
        self.redraw()
        self._chosen()

    def _inside(self, words: Words) -> Child:
        quiz, made = self._quiz, self.choice is not None

        def worded(en: str, zh: str) -> str:
            return localised(Text(en, zh), self.language)

        options = []
        for number, texts in enumerate(zip(quiz.en.options, quiz.zh.options, strict=True), 1):
            right = made and number in quiz.right
            missed = number == self.choice and not right
            options.append(
                button(
                    f"option:{number}",
                    partial(self._choose, number),
                    f"button lesson-option {flags(correct=right, missed=missed)}",
                    "✓ " if right else "✗ " if missed else "",
                    worded(*texts),
                    disabled=made,
                )
            )
        verdict = words("course.quiz.right" if self.choice in quiz.right else "course.quiz.wrong")
        why: Child = made and [h("strong", "", verdict), " ", worded(quiz.en.why, quiz.zh.why)]
        return [
            h("h3", "heading", words("course.quiz.title")),
            h("p", "lesson-task", worded(quiz.en.question, quiz.zh.question)),
            h("div", "row", options),
            h("p", "", why, role="status"),
        ]


class Prediction(ipywidgets.VBox):  # type: ignore[misc]
    """A quiz, which is its `card`, above what `see` returns once an option is chosen."""

    def __init__(self, name: str, see: Callable[[], object] | None) -> None:
        self._see = see
        self.card = QuizCard(name, self._reveal)
        super().__init__([self.card])

    def _reveal(self) -> None:
        try:
            seen = self._see() if self._see else None
        except Exception as error:
            # It may run the learner's code, and JupyterLab hides what a widget's handler raises.
            raise blame(error) from error
        if seen is None:
            return
        if not isinstance(seen, ipywidgets.Widget):
            html = getattr(seen, "_repr_html_", lambda: f"<pre>{escape(str(seen))}</pre>")
            seen = ipywidgets.HTML(html())
        self.children = [self.card, seen]
