"""A table told in text: a log, and under it the table as it stands."""

import math
import re
import time
from collections import Counter
from collections.abc import Sequence
from typing import Any

from rich.console import RenderableType
from rich.text import Text

from paizhuo.engine import Event, Problem, View
from paizhuo.engine.coach import Mistake
from paizhuo.engine.game import Advice, AnyGame
from paizhuo.p2p.status import HandResult, Status, Told
from paizhuo.widgets.terminal import reports
from paizhuo.widgets.terminal.front import Front
from paizhuo.widgets.terminal.ink import BAD, GOOD, KEY, QUIET, WARN, Ink
from paizhuo.widgets.terminal.layout import grid, heading, join
from paizhuo.widgets.terminal.panel import panel
from paizhuo.widgets.terminal.questions import Question, link_of
from paizhuo.widgets.terminal.screen import Screen

_HURRY = 10
"""Seconds left at which the clock turns red."""
_ROOMY = 40
"""Rows in which a long reply and the panel both fit."""


def _company(status: Status) -> Counter[str]:
    """Names without the numbers that tell namesakes apart, which change as people come and go."""
    return Counter(re.sub(r" #\d+$", "", name) for name in status.names)


class Narrator(Front):
    def __init__(
        self, game: AnyGame, screen: Screen, ink: Ink, *, since: int = 0, invite: bool = False
    ) -> None:
        """With `invite`, it says how others can join."""
        super().__init__(game, since)
        self._screen, self._ink, self._invite = screen, ink, invite
        self._log: list[RenderableType] = []

    @property
    def ink(self) -> Ink:
        return self._ink.naming(self.status.names)

    def before_events(self, before: Status) -> None:
        status, ink, game = self.status, self.ink, self.drawing.game
        if status.terms and not before.terms:
            self._log.append(heading(reports.game_title(ink, game.name)))
            self._log += reports.terms_text(ink, game, status.terms)
        if self._invite and status.code and status.code != before.code:
            self._log += self._invitation()
        if before.phase == "lobby":
            was, now = _company(before), _company(status)
            for key, names in (("went", was - now), ("came", now - was)):
                self._log += [ink(f"terminal.lobby.{key}", name=name) for name in names.elements()]

    def _invitation(self) -> list[RenderableType]:
        ink, code = self.ink, self.status.code
        lines = [
            ink("terminal.invite.code", KEY, code=code),
            ink("terminal.invite.join", code=code),
        ]
        if self.status.addresses:
            lines.append(ink("terminal.invite.by-address", QUIET))
        lines += [Text(f"  paizhuo join {code} --at {at}", QUIET) for at in self.status.addresses]
        return list(lines)

    def told(self, told: Told) -> None:
        # The end of the match gives the whole account of a cheat.
        if told.event.code != "table.caught":
            self._log.append(reports.event_line(self._ink.naming(told.names), told.event))

    def scored(self, result: HandResult) -> None:
        history, view = self.status.history, None
        if history and result is self.status.results[-1]:
            *_, end = history.moments()
            view = end.view
        ink = self._ink.naming(result.names)
        self._log += reports.hand_score(ink, self.drawing, result.hand, result.outcome, view)

    def after_events(self, before: Status) -> None:
        status = self.status
        for seat in status.seats:
            if (view := status.views.get(seat)) and not view.outcome:
                earlier = before.views.get(seat)
                same = earlier and not earlier.outcome and before.handovers == status.handovers
                same = same and before.hand == status.hand
                self._log += self.drawing.secrets(self.ink, earlier if same else None, view)
        if status.phase == before.phase == "playing" and before.handovers == status.handovers:
            for was, now in zip(before.players, status.players, strict=True):
                if (link := link_of(now)) != link_of(was):
                    style = GOOD if link == "here" else WARN
                    self._log.append(self.ink(f"terminal.presence.{link}", style, seat=now.seat))

    def present(self, question: Question | None, *, is_new: bool) -> None:
        log, self._log = self._log, []
        self.reading &= not is_new
        if self._screen.live:
            table = list(panel(self.ink, self.drawing, self.status, question))
            # At any other question the panel is short, and Enter would answer it.
            playing = question.kind == "move" if question else self.status.phase == "playing"
            if self.reading and playing and self._screen.console.height < _ROOMY:
                table = [self.ink("terminal.reading", QUIET)]
            self._screen.show(log, table, lambda: self._prompt(question), is_new)
        elif question and is_new:
            table = list(panel(self.ink, self.drawing, self.status, question))
            self._screen.show([*log, *table, self._prompt(question)])
        else:
            self._screen.show(log)

    def _prompt(self, question: Question | None) -> Text:
        ink, deadline, clock = self.ink, self.status.deadline, Text()
        if question and deadline:
            left = max(0, math.ceil(deadline - time.time()))
            clock = Text(f"{left // 60}:{left % 60:02}", BAD if left <= _HURRY else WARN)
        label = ink(f"terminal.prompt.{question.kind}", KEY) if question else Text()
        if question and question.seat is not None and len(self.status.seats) > 1:
            label = join([ink.words.name(question.seat), label], " · ")
        return join([clock, label, Text("> ", KEY)])

    def say(self, event: Event, *, warning: bool = False) -> None:
        self._log.append(self.ink.tell(event, WARN if warning else "cyan"))

    def refuse(self, problem: Problem) -> None:
        self._log.append(join([Text("!", BAD), self.ink.tell(problem)]))

    def describe(self, question: Question | None) -> None:
        status, self.reading = self.status, True
        self._log += panel(self.ink, self.drawing, status, question, whole=True)
        if status.terms:
            self._log += reports.terms_text(self.ink, self.drawing.game, status.terms)
        if self._invite and status.code:
            self._log += self._invitation()

    def help(self, commands: Sequence[str]) -> None:
        ink, table = self.ink, grid("left", "left")
        for command in commands:
            word = ink.words(f"terminal.word.{command}")
            spelt = command if word == command else f"{command} {word}"
            table.add_row(Text(spelt, KEY), ink(f"terminal.help.{command}"))
        self._log += [ink("terminal.help-moves", examples=self.drawing.examples), table]
        self.reading = True

    def rules(self) -> None:
        self._log.append(self.ink.tell(self.drawing.rules))
        self.reading = True

    def hint(self, view: View[Any], advice: Advice[Any]) -> None:
        label, number = self.drawing.label(view, advice.move), view.moves.index(advice.move) + 1
        self.say(Event("terminal.hint", {"number": number, "move": label, "reason": advice.reason}))

    def review(self, mistakes: Sequence[Mistake[Any, Any]]) -> None:
        self._log += reports.review_text(self.ink, self.drawing, mistakes)
        self.reading = True
