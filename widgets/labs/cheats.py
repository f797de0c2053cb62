"""The cheat lab, with real peers on loopback, and a view of any sandbox."""

import tempfile
from collections.abc import Generator
from contextlib import ExitStack, suppress
from pathlib import Path

from paizhuo.engine import Problem
from paizhuo.engine.games import GAMES, find_game
from paizhuo.lessons.cheats import CHEATS, kinds
from paizhuo.p2p import Sandbox, Status, Table
from paizhuo.p2p.dishonest import CheatingTable
from paizhuo.p2p.table import Options
from paizhuo.widgets.labs.evidence import Message, case, evidence
from paizhuo.widgets.labs.exhibit import Exhibit
from paizhuo.widgets.labs.lab import Lab
from paizhuo.widgets.scenes.form import Form, select
from paizhuo.widgets.scenes.markup import Child, control, h
from paizhuo.widgets.scenes.pieces import say, settlement
from paizhuo.widgets.scenes.room.trust import checklist
from paizhuo.widgets.text.words import Words

_HANDS = 200
"""Enough for the rarest chance to cheat. The match ends when the cheat is caught."""
_LINES = 6


class CheatLab(Lab):
    """Three peers, each with its own key, journal and connections. One of them cheats."""

    def __init__(self, cheat: str = "stacked-shuffle", game: str = "five-elements") -> None:
        super().__init__("cheats")
        game = find_game(game).name
        if cheat not in kinds(game):
            raise ValueError(f"{game} has no cheat {cheat!r}; choose from {', '.join(kinds(game))}")
        self._form = Form(game=game, cheat=cheat)
        self._clear()

    def _clear(self) -> None:
        self._status: Status | None = None
        self._verdicts: dict[int, int | None] = {}
        self._evidence: list[Message] = []

    def _choose(self, field: str, value: str) -> None:
        self._form.values[field] = value
        if self._form["cheat"] not in (offered := kinds(self._form["game"])):
            self._form.values["cheat"] = offered[0]
        self._clear()

    def _seat(self, stack: ExitStack) -> list[Table]:
        """Open the three peers, and return the two honest ones."""
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="paizhuo-lab-")))
        mei, eve, ben = (self.words(f"lab.name.{who}") for who in ("mei", "eve", "ben"))

        def options(seat: int) -> Options:
            return {"auto": "easy", "lan": False, "home": folder / str(seat)}

        game, cheat = self._form["game"], CHEATS[self._form["cheat"]]()
        host = Table.host(game, name=mei, seats=3, hands=_HANDS, **options(0))
        stack.enter_context(host)
        code, at = host.status.code or "", host.status.addresses[0]
        stack.enter_context(CheatingTable.join(code, name=eve, at=at, cheat=cheat, **options(1)))
        return [host, stack.enter_context(Table.join(code, name=ben, at=at, **options(2)))]

    def work(self) -> Generator[None, None, None]:
        self._clear()
        with ExitStack() as stack:
            honest = self._seat(stack)
            for table in honest:
                while not table.status.over:
                    with suppress(TimeoutError):
                        table.wait(lambda status: status.over, 0.25)
                    self._status = honest[0].status
                    yield
            status = honest[0].status
            if status.conviction is None:
                raise status.error or Problem("lab.cheats.no-chance", hands=_HANDS)
            self._verdicts = {table.status.seats[0]: table.status.cheater for table in honest}
            self._status, self._evidence = status, evidence(status.conviction, honest[0].messages)
            yield

    def _field(self, name: str, choices: dict[str, str]) -> Child:
        field = select(self._form[name], choices, disabled=self._running)
        label = h("span", "", self.words(f"lab.cheats.{name}"))
        return h("label", "field", label, control(name, lambda v: self._choose(name, v), field))

    def draw(self) -> Child:
        words, form, status = self.words, self._form, self._status
        games = {game: words(f"{game}.title") for game in GAMES}
        cheats = {kind: words(f"cheat.{kind}.title") for kind in kinds(form["game"])}
        return [
            h(
                "div",
                "row ends",
                self._field("game", games),
                self._field("cheat", cheats),
                self.starter(),
            ),
            h("p", "", words("lab.cheats.plan", about=words(f"cheat.{form['cheat']}.about"))),
            status is not None and self._table(status),
        ]

    def _table(self, status: Status) -> Child:
        words = Words(self.language, status.names)
        told = [each.event for each in status.events if each.event.code != "table.caught"]
        story = h("ol", "", [h("li", "", say(words, event)) for event in told[-_LINES:]])
        return [
            h(
                "div",
                "places",
                self.place("lab.cheats.verified", checklist(words, status)),
                self.place("lab.cheats.story", story),
            ),
            bool(self._evidence) and case(words, status, self._verdicts, self._evidence),
        ]


class Watch(Exhibit):
    badge = "real"

    def __init__(self, box: Sandbox) -> None:
        super().__init__("sandbox")
        standing, words = box.run(), Words(self.language, box.standing.names)
        self._drawing: Child
        if standing.conviction:
            shown = evidence(standing.conviction, box.messages)
            self._drawing = case(words, standing, dict(enumerate(box.verdicts)), shown)
        elif step := standing.step:
            stalled = words(
                "lab.sandbox.stalled", seats=step.waiting, number=step.number, kind=step.kind
            )
            self._drawing = h("p", "notice", stalled)
        else:
            clean = h("p", "notice success", words("lab.sandbox.clean"))
            self._drawing = [clean, settlement(words, standing.scores)]

    def draw(self) -> Child:
        return self._drawing


def watch(box: Sandbox) -> Watch:
    """Play a sandbox to its end, and show who was caught and on what evidence, if anyone was."""
    return Watch(box)
