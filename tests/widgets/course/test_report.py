import codecs
import csv
import io
import json
from pathlib import Path

import pytest

from paizhuo.engine import Problem, five_elements, four_colours
from paizhuo.lessons.progress import Progress, Tally
from paizhuo.widgets.terminal.cli.report import report

KEPT = Path(__file__).parents[2] / "lessons" / "progress-1.json"


@pytest.fixture
def handed_in(tmp_path):
    def write(file, name, right=1, **more):
        items = {"five-elements.pot/emptied": Tally("five-elements.pot", right, done=True)}
        (tmp_path / file).write_bytes(Progress(name=name, items=items, **more).encode())
        return tmp_path / file

    return write


def rows(data):
    assert data.startswith(codecs.BOM_UTF8)
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_a_row_for_each_learner_and_rule(handed_in, tmp_path):
    assert report([KEPT, handed_in("ann.json", "Ann")], tmp_path / "class.csv", False) == 0
    table = {(r["Learner"], r["Rule"]): r for r in rows((tmp_path / "class.csv").read_bytes())}
    assert list(table["学生甲", "five-elements.cycles"].values())[2:] == [
        *("The two cycles", "3", "2", "4", "2", "1", "1", "4", "progress-1.json")
    ]
    assert table["学生甲", "practice-hu"]["Attempts"] == "10"
    assert table["Ann", "elements-1-wheel"]["Title"] == "Guesses and tasks: The wheel of five"
    assert table["Ann", "four-colours.foul"]["Done"] == "0"
    rules = {*five_elements.GAME.rules, *four_colours.GAME.rules}
    assert {rule for name, rule in table if name == "Ann"} >= rules


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        *(
            (name, f"'{name}")
            for name in ("=1+1", "+1", "-A1", "@SUM(1)", " =1", "＝1", "007", "3-1")
        ),
        *((name, name) for name in ('A, "B"; =C', "3班学生", "Ann-Marie")),
        ("A\n=1", "A\ufffd=1"),
    ],
)
def test_a_name_stays_text(handed_in, capsysbinary, name, cell):
    report([handed_in("a.json", name)], None, False)
    assert {row["Learner"] for row in rows(capsysbinary.readouterr().out)} == {cell}


def test_a_broken_file_is_named_and_the_rest_are_merged(handed_in, tmp_path, capsys):
    (tmp_path / "broken.json").write_bytes(KEPT.read_bytes()[:90])
    files = [tmp_path / "broken.json", handed_in("a.json", "=1+1"), tmp_path / "absent*.json"]
    assert report(files, None, True) == 1
    out, err = capsys.readouterr()
    lines = list(map(json.loads, out.splitlines()))
    assert [Path(line["file"]).stem for line in lines if "error" in line] == ["broken", "absent*"]
    assert {line["learner"] for line in lines if "error" not in line} == {"=1+1"}
    assert "broken.json is damaged" in err


def test_a_learners_later_file_wins_and_a_namesake_is_kept(handed_in, tmp_path, capsys):
    handed_in("a.json", "Ann", right=5, learner="one")
    handed_in("b.json", "Ann", right=2, learner="one")
    handed_in("c.json", "Ann", right=1, learner="two")
    assert report([tmp_path], None, True) == 0
    out, err = capsys.readouterr()
    lines = [line for line in map(json.loads, out.splitlines()) if line["attempts"]]
    assert [(line["file"], line["attempts"]) for line in lines] == [("a.json", 5), ("c.json", 1)]
    assert "b.json is left out" in err


@pytest.mark.parametrize("argument", [".", "*.json", "progress-*"])
def test_a_folder_or_a_pattern_means_its_visible_files(handed_in, tmp_path, capsys, argument):
    handed_in("progress-a.json", "Ann")
    (tmp_path / "._progress-a.json").write_bytes(b"\0\5\26\7")
    assert report([tmp_path / argument], None, True) == 0
    out, err = capsys.readouterr()
    assert {json.loads(line)["learner"] for line in out.splitlines()} == {"Ann"} and not err


def test_nothing_is_written_over_progress_or_from_nothing(handed_in, tmp_path):
    first, second = handed_in("a.json", "Ann"), handed_in("b.json", "Bo")
    before = second.read_bytes()
    with pytest.raises(Problem, match="overwrite"):
        report([first], second, False)
    assert second.read_bytes() == before
    with pytest.raises(Problem, match="nothing"):
        report([tmp_path / "absent.json"], tmp_path / "class.csv", False)
    assert not (tmp_path / "class.csv").exists()


def test_the_headings_are_in_the_teachers_language(monkeypatch, capsysbinary):
    monkeypatch.setenv("PAIZHUO_LANG", "zh-Hans")
    report([KEPT], None, False)
    table = {row["规则"]: row for row in rows(capsysbinary.readouterr().out)}
    assert table["five-elements.cycles"]["名称"] == "相生相克"
