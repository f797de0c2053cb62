"""`paizhuo learn`: put the course in a folder, and open it."""

import os
from pathlib import Path

from paizhuo.engine import Problem
from paizhuo.p2p.storage import durable
from paizhuo.p2p.storage.home import home
from paizhuo.widgets.course.building import START, Edition
from paizhuo.widgets.jupyter import server
from paizhuo.widgets.text.words import LANGUAGES, Words, default_language


def _create(path: Path, text: str) -> bool:
    """Write a file unless there is one of that name."""
    if os.path.lexists(path):
        return False
    durable.make_folder(path.parent)
    durable.write(path, text.encode())  # Half a file would be kept for ever as the learner's own.
    return True


def copy(folder: Path) -> list[Path]:
    """Add what the folder lacks of the course, and return the new files."""
    added = []
    try:
        for language in LANGUAGES:
            for name, text in Edition(language).files():
                if _create(path := folder / language / name, text):
                    added.append(path)
    except OSError as error:
        raise Problem("course.error.folder", folder=str(folder), why=error.strerror) from error
    return added


def learn(folder: Path | None, browser: bool, copy_only: bool) -> int:
    """Copy the course and serve it until Ctrl+C. Returns the command's exit code."""
    folder = (folder or home() / "lessons").absolute()
    words = Words(default_language())
    added = sum(path.suffix == ".ipynb" for path in copy(folder))
    start = f"{words.language}/{START}.ipynb"
    key = "course.learn.copied" if added else "course.learn.complete"
    print(words(key, count=added, folder=str(folder)), flush=True)
    if copy_only:
        print(words("course.learn.open", file=str(folder / start)))
        return 0
    return server.attend(server.lab(folder, start), browser)
