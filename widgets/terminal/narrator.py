"""A table told in text: a log, and under it the table as it stands."""

import math
import time
from collections.abc import Sequence
from typing import Any

from rich.console import RenderableType
from rich.text import Text

from paizhuo.engine import Event, Problem, View
from paizhuo.engine.coach import Mistake
from paizhuo.engine.game import Advice, AnyGame
from paizhuo.p2p.status import HandResult, Status, Told
from paizhuo.widgets.presenter.names import result_names, told_names
from paizhuo.widgets.presenter.notices import news, notices
from paizhuo.widgets.presenter.offers import absence_offers
from paizhuo.widgets.presenter.questions import Cover, Question, terms_in_force
from paizhuo.widgets.terminal import reports
from paizhuo.widgets.terminal.commands import offered
from paizhuo.widgets.terminal.front import Front
from paizhuo.widgets.terminal.ink import BAD, KEY, QUIET, WARN, Ink
from paizhuo.widgets.terminal.layout import grid, heading, join
from paizhuo.widgets.terminal.panel import offer_lines, panel
from paizhuo.widgets.terminal.screen import Screen

_HURRY = 10
"""Seconds left at which the clock turns red."""
_ROOMY = 40
"""Rows in which a long reply and the panel both fit."""


class Narrator(Front):
    def __init__(
        self, game: AnyGame, screen: Screen, ink: Ink, *, since: int = 0, invite: bool = False
    ) -> None:
        """With `invite`, it says how others can join."""
        super().__init__(game, since)
        self._screen, self._ink, self._invite = screen, ink, invite
        self._log: list[RenderableType] = []
        self._private: list[RenderableType] = []
        """On a shared screen, replies that would give cards away if they stayed in the log."""
        self.cover = Cover() if screen.live else None

    @property
    def _shared(self) -> bool:
        return self.cover is not None and len(self.status.seats) > 1

    @property
    def _replies(self) -> list[RenderableType]:
        return self._private if self._shared else self._log

    def _panel(self, question: Question | None, whole: bool = False) -> list[RenderableType]:
        return list(panel(self.ink, self.drawing, self.status, question, self.seat, whole))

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
        self._screen.echoes = not self._shared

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
            ink = self._ink.naming(told_names(self._ink.words, self.status, told))
            self._log.append(reports.event_line(ink, told.event))

    def scored(self, result: HandResult) -> None:
        history, view = self.status.history, None
        if history and result is self.status.results[-1]:
            *_, end = history.moments()
            view = end.view
        ink = self._ink.naming(result_names(self._ink.words, result))
        self._log += reports.hand_score(ink, self.drawing, result.hand, result.outcome, view)

    def after_events(self, before: Status) -> None:
        status = self.status
        for seat in () if self._shared else status.seats:
            if (view := status.views.get(seat)) and not view.outcome:
                earlier = before.views.get(seat)
                same = earlier and not earlier.outcome and before.handovers == status.handovers
                same = same and before.hand == status.hand
                self._log += self.drawing.secrets(self.ink, earlier if same else None, view)
        told = news(before, status)
        if not self._screen.live:  # There is no panel to hold what lasts.
            known = notices(before) + told
            told += [notice for notice in notices(status) if notice not in known]
        self._log += map(self.ink.notice, told)
        game = self.drawing.game
        if not self._screen.live and absence_offers(status, game) != absence_offers(before, game):
            self._log += offer_lines(self.ink, status, game)

    def present(self, question: Question | None, *, is_new: bool) -> None:
        log, self._log = self._log, []
        self.reading &= not is_new
        if is_new:
            self._private = []
        if self._screen.live:
            table = self._panel(question)
            if (
                self._shared
                and self.seat is not None
                and (view := self.status.views.get(self.seat))
            ):
                table += [*self.drawing.secrets(self.ink, None, view)]
            table += self._private
            # At any other question the panel is short, and Enter would answer it.
            playing = question.kind == "move" if question else self.status.phase == "playing"
            if self.reading and playing and self._screen.console.height < _ROOMY:
                table = [self.ink("terminal.reading", QUIET)]
            self._screen.show(log, table, lambda: self._prompt(question), is_new)
        elif question and is_new:
            table = self._panel(question)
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
        self._replies.append(self.ink.tell(event, WARN if warning else "cyan"))

    def refuse(self, problem: Problem) -> None:
        self._replies.append(join([Text("!", BAD), self.ink.tell(problem)]))

    def describe(self, question: Question | None) -> None:
        status, self.reading = self.status, True
        if self._shared:  # The log stays on the screen, so it gets what anyone may see.
            self._log += panel(self.ink, self.drawing, status, None, None, whole=True)
        else:
            self._log += self._panel(question, whole=True)
        if status.terms:
            self._log += reports.terms_text(self.ink, self.drawing.game, terms_in_force(status))
        if self._invite and status.code:
            self._log += self._invitation()

    def help(self, commands: Sequence[str]) -> None:
        ink, table = self.ink, grid("left", "left")
        for command in commands:
            word = ink.words(f"terminal.word.{command}")
            spelt = command if word == command else f"{command} {word}"
            table.add_row(Text(spelt, KEY), ink(f"terminal.help.{self._sense(command)}"))
        if self.status.seats:
            self._log.append(ink("terminal.help-moves", examples=self.drawing.examples))
        self._log.append(table)
        self.reading = True

    def _sense(self, command: str) -> str:
        """Two words do something else once play has started, or for a watcher."""
        offer = offered(self.status, self.drawing.game).get(command)
        return offer.kind if offer and offer.kind in ("second", "stop-watching") else command

    def rules(self) -> None:
        self._log.append(self.ink.tell(self.drawing.rules))
        self.reading = True

    def hint(self, view: View[Any], advice: Advice[Any]) -> None:
        label, number = self.drawing.label(view, advice.move), view.moves.index(advice.move) + 1
        self.say(Event("terminal.hint", {"number": number, "move": label, "reason": advice.reason}))

    def review(self, mistakes: Sequence[Mistake[Any, Any]], names: Sequence[str]) -> None:
        self._log += reports.review_text(self._ink.naming(names), self.drawing, mistakes)
        self.reading = True
