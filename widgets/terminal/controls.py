"""What a typed line does. Whether a move is legal is always the table's to say."""

import re
from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING

from paizhuo.engine import Event, NotationError, Problem, coach
from paizhuo.engine.game import tidy
from paizhuo.widgets.bots import load_bot
from paizhuo.widgets.terminal.front import Front
from paizhuo.widgets.terminal.questions import Question, may_hint
from paizhuo.widgets.words import LANGUAGES, Words

if TYPE_CHECKING:
    from paizhuo.p2p import Table

_IN_LOBBY = ("agree", "bot", "remove")
_IN_PLAY = ("hint", "review", "next", "last", "resign", "wait", "bots", "without")
_ALWAYS = ("table", "rules", "leave", "quit", "help")
_UNASKED = ("bot", "remove", "wait", "bots", "without", "leave", "quit", "help", "rules")
"""From a script these act at once. Any other line waits until the table asks something."""
_SYNONYMS = {
    **dict.fromkeys(("?", "h"), "help"),
    **dict.fromkeys(("q", "exit"), "quit"),
    **dict.fromkeys(("y", "ok", "好"), "yes"),
    **dict.fromkeys(("n", "不"), "no"),
    **dict.fromkeys(("start", "开始", "開始"), "agree"),
}
_AFTER_NUMBER = re.compile(r"(?<=\d)[).、。]$")
"""A number may be typed as the list shows it."""


@cache
def _spellings() -> dict[str, str]:
    """A command is understood in every language, whichever is shown."""
    return _SYNONYMS | {
        Words(language)(f"terminal.word.{command}"): command
        for command in (*_IN_LOBBY, *_IN_PLAY, *_ALWAYS, "yes", "no")
        for language in LANGUAGES
    }


def _split(line: str) -> tuple[str | None, str]:
    word, rest = [*line.split(maxsplit=1), "", ""][:2]
    return _spellings().get(tidy(word)), rest.strip()


class Controls:
    def __init__(self, table: "Table", front: Front) -> None:
        self._table, self._front = table, front
        self._doubt: tuple[str, Question | None, Callable[[], None]] | None = None
        self._line = ""
        self._question: Question | None = None
        self.done = False
        """Whether the player has got up."""

    def takes_unasked(self, line: str) -> bool:
        return self._doubt is not None or _split(line)[0] in _UNASKED

    def handle(self, line: str, question: Question | None) -> None:
        doubt, self._doubt = self._doubt, None
        self._line, self._question = _AFTER_NUMBER.sub("", tidy(line)), question
        self._front.reading = False
        command, rest = _split(line)
        try:
            if doubt and (command == "yes" or (self._line, question) == doubt[:2]):
                doubt[2]()
            elif doubt and (command == "no" or not self._line):
                self._front.say(Event("terminal.reply.cancelled"))
            else:
                self._dispatch(command, rest)
        except Problem as problem:
            self._front.refuse(problem)

    def _dispatch(self, command: str | None, rest: str) -> None:
        question, line = self._question, self._line
        if question and question.kind != "move" and command in (None, "yes", "no"):
            choices = question.choices(self._front.status, self._table.game.advise is not None)
            if line.isdecimal():
                command = choices[self._number(len(choices))]
            elif command or not line:
                command = choices[min(command == "no", len(choices) - 1)]
        if command in ("bot", "remove"):
            getattr(self, f"do_{command}")(rest)
        elif command and command not in ("yes", "no") and not rest:
            getattr(self, f"do_{command}")()
        elif line == "stop" and not self._is_move(line):
            self.do_last()
        elif line and question and question.kind == "move":
            self._move(question)
        elif line:
            early = line.isdecimal() or self._is_move(line, any_time=True)
            raise Problem(
                "terminal.reply.early" if early else "terminal.reply.unknown", text=line[:40]
            )

    def _number(self, count: int, text: str | None = None) -> int:
        text = self._line if text is None else text
        if not (text.isdecimal() and len(text) < 9 and 1 <= int(text) <= count):
            raise Problem("terminal.reply.number", high=count)
        return int(text) - 1

    def _is_move(self, line: str, *, any_time: bool = False) -> bool:
        try:
            self._table.game.move(line)
        except NotationError:
            return False
        return any_time or (self._question is not None and self._question.kind == "move")

    def _confirm(self, why: Event, action: Callable[[], None]) -> None:
        self._doubt = self._line, self._question, action
        self._front.say(Event("terminal.reply.confirm", {"why": why}), warning=True)

    def _move(self, question: Question) -> None:
        drawing, view = self._front.drawing, self._front.status.views[question.seat]
        if self._line.isdecimal():
            move = view.moves[self._number(len(view.moves))]
        else:
            try:
                move = drawing.read(view, self._line)
            except NotationError as why:
                raise NotationError("terminal.reply.no-move", why=why) from None
        act = partial(self._table.act, move, seat=question.seat, step=question.step)
        if warning := drawing.warning(view, move):
            self._confirm(warning, act)
        else:
            act()

    def _expect(self, kind: str) -> None:
        if self._question is None or self._question.kind != kind:
            raise Problem(f"terminal.reply.not-{kind}")

    # The commands, each named as it is typed.

    def do_agree(self) -> None:
        if self._front.status.phase != "lobby":
            raise Problem("terminal.reply.not-agree")
        self._table.agree()

    def do_bot(self, spec: str) -> None:
        game = self._table.game
        self._table.add_bot(load_bot(spec or next(iter(game.bots)), game))

    def do_remove(self, number: str) -> None:
        players = self._front.status.players
        named = [p for p in players if tidy(p.name) == tidy(number)]
        if not number:
            raise Problem("terminal.reply.remove-whom")
        player = named[0] if named else players[self._number(len(players), tidy(number))]
        self._table.turn_away(player.seat)

    def do_hint(self) -> None:
        status = self._front.status
        if not may_hint(status):
            raise Problem("terminal.reply.no-hints")
        self._expect("move")
        view = status.views[status.asked[0]]
        self._front.hint(view, coach.hint(self._table.game, view))

    def do_review(self) -> None:
        status = self._front.status
        if status.history is None or not status.seats:
            raise Problem("terminal.reply.no-review")
        self._front.say(Event("terminal.reply.reviewing", {"hand": status.results[-1].hand}))
        self._front.present(self._question, is_new=False)
        self._front.review(coach.review(self._table.game, status.history, status.seats[0]))

    def do_next(self) -> None:
        self._expect("next")
        self._table.ready()

    def do_last(self) -> None:
        self._table.stop()
        if self._question is None or self._question.kind != "next":
            self._front.say(Event("terminal.reply.last"))

    def do_resign(self) -> None:
        self._confirm(Event("terminal.reply.resign"), self._table.resign)

    def do_wait(self) -> None:
        self._table.keep_waiting()
        self._front.say(Event("terminal.reply.waiting"))

    def do_bots(self) -> None:
        self._table.go_on(bots=True)

    def do_without(self) -> None:
        self._table.go_on(bots=False)

    def do_table(self) -> None:
        self._front.describe(self._question)

    def do_rules(self) -> None:
        self._front.rules()

    def do_leave(self) -> None:
        def leave() -> None:
            self._table.leave()
            self.done = True

        status = self._front.status
        if status.phase == "playing" and status.seats:
            self._confirm(Event("terminal.reply.leave"), leave)
        else:
            leave()

    def do_quit(self) -> None:
        self.done = True

    def do_help(self) -> None:
        status = self._front.status
        own = _IN_LOBBY if status.phase == "lobby" else _IN_PLAY if status.seats else ()
        self._front.help((*own, *_ALWAYS))
