"""Data files are found by their endings, and a new kind would drop out of the wheel silently."""

import shutil
import zipfile
from pathlib import Path

from build import ProjectBuilder

ROOT = Path(__file__).parents[1]
FOLDERS = "engine", "p2p", "lessons", "widgets"


def test_the_wheel_holds_exactly_the_four_folders(tmp_path):
    source, litter = tmp_path / "source", shutil.ignore_patterns("__pycache__", ".*")
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, source / folder, ignore=litter)
    tree = {f"paizhuo/{p.relative_to(source).as_posix()}" for p in source.rglob("*") if p.is_file()}
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    with zipfile.ZipFile(ProjectBuilder(source).build("wheel", tmp_path)) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == tree
