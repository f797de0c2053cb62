"""Sources made into one language's notebooks and pictures.

Importing nbformat takes longer than building the whole course, so only the tests use it.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from paizhuo.lessons.sources import Source, Text
from paizhuo.lessons.syllabus import LEARNERS_TRACKS, sources
from paizhuo.widgets.course import figures
from paizhuo.widgets.course.prose import localised
from paizhuo.widgets.text.words import LANGUAGES, Words

START = "start-1-here"
_PICTURE = re.compile(r"\]\((?:cards:([\w+]+)|pictures/([\w-]+)\.svg)\)")
_METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}


class Edition:
    """The course in one language."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.words = Words(language)
        self._pictures: dict[str, str] = {}

    def files(self) -> Iterator[tuple[str, str]]:
        """The path and the text of each file."""
        for source in sources().values():
            yield source.path, json.dumps(self.notebook(source), ensure_ascii=False, indent=1)
        yield from self._pictures.items()

    def notebook(self, source: Source) -> dict[str, Any]:
        opening = f'from paizhuo.widgets import course\n\ncourse.begin("{source.id}")'
        cells = [("markdown", self._title(source)), ("code", opening)]
        for cell in source.cells:
            if isinstance(cell, Text):
                cells.append(("markdown", self._prose(cell)))
            else:
                cells.append(("code", cell))
        cells.append(("markdown", self._links(source)))
        unrun: dict[str, Any] = {"execution_count": None, "outputs": []}
        return {
            "cells": [
                {"cell_type": kind, "id": f"cell-{number}", "metadata": {}, "source": text}
                | (unrun if kind == "code" else {})
                for number, (kind, text) in enumerate(cells)
            ],
            "metadata": _METADATA,
            "nbformat": 4,
            "nbformat_minor": 5,
        }

    def _title(self, source: Source) -> str:
        lines = [f"# {localised(source.title, self.language)}"]
        if source.id == START:
            editions = (f"[{name}](../{tag}/{source.path})" for tag, name in LANGUAGES.items())
            lines.append(" · ".join(editions))
        lines.append(localised(source.teaches, self.language))
        if source.minutes:
            lines[-1] += " " + self.words("course.page.minutes", minutes=source.minutes)
        lines.append(
            self.words("course.page.first-run" if source.id == START else "course.page.run")
        )
        return "\n\n".join(lines)

    def _prose(self, text: Text) -> str:
        def picture(found: re.Match[str]) -> str:
            cards, name = found.groups()
            if cards:
                # Some file systems do not tell `rR` from `rr`, but neither does the notation.
                path = f"pictures/cards-{cards.replace('+', '-').lower()}.svg"
                self._pictures[path] = figures.cards(cards.split("+"), self.language)
            else:
                path = f"pictures/{name}.svg"
                self._pictures[path] = figures.drawing(name, self.language)
            return f"]({path})"

        return _PICTURE.sub(picture, localised(text, self.language))

    def _links(self, source: Source) -> str:
        tracks: tuple[str, ...] = ("start", *LEARNERS_TRACKS)
        tracks = tracks if source.track in tracks else (source.track,)
        path = [other for other in sources().values() if other.track in tracks]
        links = []
        if source != path[-1]:
            after = path[path.index(source) + 1]
            label = self.words("course.page.next", title=localised(after.title, self.language))
            links.append(f"**[{label}]({after.path})**")
        if source.id != START:
            links.append(f"[{self.words('course.page.map')}]({sources()[START].path})")
        return "---\n\n" + " · ".join(links)
