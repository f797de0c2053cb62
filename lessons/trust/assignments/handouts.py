"""Assignment 4 for a class: a file for each student, and the teacher's answers."""

import csv
import io
import json
import re
from collections.abc import Iterable
from pathlib import Path

from paizhuo.lessons.trust.assignments.club import Lie, Record, case_for, student_id
from paizhuo.p2p.core.lines import Header, lines, read_header
from paizhuo.p2p.storage import durable

_HEADER = Header("paizhuo-club", 1)
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


def hand_out(folder: Path | str, students: Iterable[str | int], secret: str) -> Path:
    """Write `records/<student>.jsonl` for each student, and return the file of answers.

    Without the teacher's `secret`, a student cannot make the record again and watch the lie go in.
    """
    if not secret.strip():
        raise ValueError("the secret is empty, so students could work out the answers")
    files: dict[str, str] = {}
    names = students.splitlines() if isinstance(students, str) else map(str, students)
    for student in filter(student_id, names):
        # No separator, and no first character that a spreadsheet would run.
        name = re.sub(r"\W+", "_", student_id(student))
        name += "_.jsonl" if _WINDOWS_DEVICE.fullmatch(name) else ".jsonl"
        if name in files:
            raise ValueError(f"{files[name]!r} and {student!r} would share the file {name}")
        files[name] = student
    records, answers = Path(folder) / "records", Path(folder) / "answers.csv"
    if answers.exists():
        raise FileExistsError(f"{answers} holds an earlier class's answers: use another folder")
    durable.make_folder(records)
    table = csv.writer(text := io.StringIO())
    table.writerow(["file", *Lie._fields])
    for name, student in files.items():
        record, lie = case_for(student, secret)
        entries = [{"format": _HEADER.format, "version": _HEADER.version}, *record]
        durable.write(records / name, "".join(f"{json.dumps(x)}\n" for x in entries).encode())
        table.writerow([name, *lie])
    # Last, so that a run which failed can be repeated in the same folder.
    durable.write(answers, text.getvalue().encode("utf-8-sig"))
    return answers


def load(path: Path | str) -> Record:
    """A record that `hand_out` wrote."""
    with Path(path).open("rb") as file:
        read_header(file, _HEADER)
        return [json.loads(line) for line in lines(file) if line.strip()]
