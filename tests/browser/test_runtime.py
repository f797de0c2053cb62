"""paizhuo's own Python in a browser gives the same bytes and the same verdicts as it does here."""

from pathlib import Path

import pytest
from playwright.sync_api import Error

from paizhuo.lessons.cheats import CHEATS, kinds
from paizhuo.widgets.text.words import LANGUAGES, Words
from paizhuo.widgets.web import runtime
from support import portable, signatures
from support.pyodide import NO_RUNTIME, Worker, serve

pytestmark = pytest.mark.skipif(not runtime.available(), reason=NO_RUNTIME)
ROOT = Path(__file__).parents[2]
GAMES = "five-elements", "four-colours"


@pytest.fixture(scope="module")
def server():
    with serve() as running:
        yield running


@pytest.fixture(scope="module")
def python(chromium, server):
    with chromium.new_context() as context:
        worker = Worker(context.new_page(), server.origin)
        worker.downloaded = [path for path, _ in server.sent]
        for path in ROOT.glob("lessons/**/*.py"):  # for their cheats
            worker.add(f"paizhuo/{path.relative_to(ROOT).as_posix()}", path)
        worker.add("support/portable.py", Path(portable.__file__))
        yield worker


def test_it_starts_without_a_secure_context_and_asks_for_each_file_once(python):
    assert python.run("import js; js.isSecureContext") is False
    assert sorted(python.downloaded) == sorted(["/", "/worker.js", *runtime.files()])
    assert python.progress == sorted(python.progress)
    assert python.progress[0] < 0.5 and python.progress[-1] == 1


def test_the_download_is_at_most_8_megabytes():
    assert sum(len(file.content) for file in runtime.files().values()) <= 8_000_000


def test_the_pure_layers_need_nothing_that_was_left_out(python):
    for folder in "engine", "p2p/core", "p2p/mesh", "widgets/presenter":
        paths = [path.relative_to(ROOT).with_suffix("") for path in (ROOT / folder).rglob("*.py")]
        names = [".".join(["paizhuo", *path.parts]).removesuffix(".__init__") for path in paths]
        assert python.run(f"len([__import__(name) for name in {names}])") == len(names) > 0


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("key", ["engine.not-your-turn", "four-colours.title"])
def test_the_catalogues_are_there(python, language, key):
    code = f"from paizhuo.widgets.text.words import Words; Words({language!r})({key!r})"
    assert python.run(code) == Words(language)(key)


def test_secrets_come_from_the_browsers_generator(python):
    (worker,) = python.page.workers
    worker.evaluate("void (crypto.getRandomValues = (array) => array.fill(7))")
    drawn = python.run("import secrets; secrets.token_hex(32) + f'{secrets.randbits(128):032x}'")
    worker.evaluate("delete crypto.getRandomValues")
    assert drawn == "07" * 48


@pytest.mark.parametrize("results", [portable.group_results, portable.other_results])
def test_the_primitives_agree(python, results):
    assert python.call(results) == results()


def test_signatures_are_judged_by_the_stated_rule(python):
    cases, verdicts = signatures.in_hex()
    assert python.call(portable.judge, cases) == verdicts


@pytest.mark.parametrize("game", GAMES)
def test_a_seeded_record_is_the_same_byte_for_byte(python, game):
    verdict, digest = portable.seeded_match(game)
    assert python.call(portable.seeded_match, game) == ["sound", digest] == [verdict, digest]


@pytest.mark.parametrize("game", GAMES)
def test_a_version_1_record_verifies(python, game):
    record = ROOT / f"tests/p2p/fixtures/format-1/{game}.record.jsonl"
    assert python.call(portable.audit, record.read_text(encoding="utf-8")) == ["sound", None, None]


@pytest.mark.parametrize("kind", CHEATS)
def test_a_cheat_is_convicted_on_evidence_that_holds_here_too(python, kind):
    game = next(game for game in GAMES if kind in kinds(game))
    cheater, reason, record = python.call(portable.match_with_cheat, game, kind)
    assert cheater == 1
    assert portable.audit(record) == ["misconduct", 1, reason]


@pytest.mark.parametrize("fault", ["missing", "cannot be compiled"])
def test_a_start_that_fails_says_so_rather_than_hang(new_page, server, monkeypatch, fault):
    url = next(url for url in server.files if url.endswith("pyodide.asm.wasm"))
    if fault == "missing":
        monkeypatch.delitem(server.files, url)
    else:
        monkeypatch.setitem(server.files, url, runtime.File(b"new", "application/wasm", {}))
    with pytest.raises(Error, match="404" if fault == "missing" else "CompileError"):
        Worker(new_page(), server.origin)
