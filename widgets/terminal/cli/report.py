"""`paizhuo report`: a class's progress files as one table for a spreadsheet."""

import csv
import io
import json
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatch
from functools import cache
from os.path import realpath
from pathlib import Path

from paizhuo.engine import Problem
from paizhuo.engine.game import tidy
from paizhuo.engine.games import find_game
from paizhuo.lessons.games import GAME_LESSONS
from paizhuo.lessons.marks import Mark, marks
from paizhuo.lessons.practice import KINDS
from paizhuo.lessons.progress import Progress
from paizhuo.lessons.syllabus import sources
from paizhuo.p2p.storage import durable
from paizhuo.widgets.course.prose import localised
from paizhuo.widgets.native.progress import naming, read
from paizhuo.widgets.text.words import Words, default_language, printable

COLUMNS = ("learner", "rule", "title", *Mark._fields[1:], "file")
# A spreadsheet runs a formula, and turns 007, 3-1 or 1e5 into a number or a date.
_NOT_TEXT = re.compile(r"[=+\-@]|\d[\d\s.,:/%e+-]*$")

Row = dict[str, str | int]


@cache
def _titles(language: str) -> dict[str, str]:
    words = Words(language)
    titles = {source.id: localised(source.title, language) for source in sources().values()}
    for source in (source for source in sources().values() if source.stages):
        titles[source.id] = words("course.report.rest", title=titles[source.id])
    for kind in KINDS:
        titles[f"practice-{kind}"] = words("course.report.practice", kind=kind)
    for game in map(find_game, GAME_LESSONS):
        titles |= {rule: words(rule) for rule in game.rules}
    return titles


def _matching(folder: Path, pattern: str) -> list[Path]:
    # macOS puts a hidden `._NAME.json` beside each file on a memory stick.
    found = (path for path in folder.glob("[!.]*") if fnmatch(path.name, pattern))
    return sorted(path for path in found if not path.is_fifo())  # To open a pipe is to wait.


def _meant(file: Path) -> list[Path]:
    """The files that an argument stands for. Windows' shells leave `*.json` to the program."""
    if file.is_dir():
        return _matching(file, "*.json")
    return ("*" in file.name and _matching(file.parent, file.name)) or [file]


def _gather(files: Sequence[Path], words: Words) -> tuple[dict[Path, Progress], list[Problem]]:
    """Each learner's latest file, and what was wrong with those that cannot be read."""
    latest: dict[str, tuple[Path, Progress]] = {}
    faults = []
    for path in dict.fromkeys(path for file in files for path in _meant(file)):
        try:
            found = path, read(path)
        except Problem as problem:
            faults.append(problem)
            continue
        # Pupils who take turns at one computer may only change the name.
        learner = f"{found[1].learner}/{found[1].name}"
        if learner in latest:
            older, found = sorted((found, latest[learner]), key=lambda pair: pair[1].effort)
            note = words("course.report.superseded", file=str(older[0]), kept=str(found[0]))
            print(note, file=sys.stderr)
        latest[learner] = found
    return dict(sorted(latest.values(), key=lambda pair: tidy(pair[1].name))), faults


def _rows(learners: dict[Path, Progress], language: str) -> Iterator[Row]:
    for path, progress in learners.items():
        for mark in marks(progress):
            row = mark._asdict() | {"learner": progress.name or path.stem, "file": path.name}
            row["title"] = _titles(language).get(mark.rule, "")
            yield {column: row[column] for column in COLUMNS}


def _cell(value: str | int) -> str | int:
    if isinstance(value, int):
        return value
    return "'" * bool(_NOT_TEXT.match(tidy(value))) + printable(value)


def _table(rows: Sequence[Row], words: Words) -> bytes:
    text = io.StringIO()
    # Quoted, so that a spreadsheet which also splits at semicolons finds no formula within a name.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(words(f"course.column.{column}") for column in COLUMNS)
    writer.writerows(map(_cell, row.values()) for row in rows)
    # Excel takes a file for UTF-8 only if it begins with the mark.
    return text.getvalue().encode("utf-8-sig")


def _write(output: Path, table: bytes) -> None:
    taken = False
    with suppress(Problem):
        taken = output.is_file() and bool(read(output))
    if taken:
        raise Problem("course.error.overwrite", file=str(output))
    with naming(output):
        durable.write(output, table)


def report(files: list[Path], output: Path | None, as_json: bool) -> int:
    """Merge progress files, or folders of them. Returns 1 if any had to be left out."""
    words = Words(default_language())
    if output and realpath(output) in map(realpath, files):
        raise Problem("course.error.overwrite", file=str(output))
    learners, faults = _gather(files, words)
    for fault in faults:
        print(words.tell(fault), file=sys.stderr)
        if as_json:
            print(json.dumps({"error": words.tell(fault), "key": fault.code, **fault.params}))
    if not learners:
        raise Problem("course.error.nothing")
    rows = list(_rows(learners, words.language))
    if output:
        _write(output, _table(rows, words))
        print(
            words("course.report.written", file=str(output), count=len(learners)), file=sys.stderr
        )
    if as_json:
        print(*map(json.dumps, rows), sep="\n")
    elif not output:
        sys.stdout.flush()
        sys.stdout.buffer.write(_table(rows, words))
    return 1 if faults else 0
