"""The guided game: a whole hand against bots, with the coach's hints and undo."""

import secrets
import threading
from typing import Any

from paizhuo.engine import Problem
from paizhuo.engine.games import find_game
from paizhuo.lessons.guided import GuidedHand
from paizhuo.lessons.position import LEARNER
from paizhuo.lessons.progress import Outcome
from paizhuo.lessons.syllabus import sources
from paizhuo.widgets.course.panel import STYLE, push, record, seat_names
from paizhuo.widgets.jupyter.board import Board
from paizhuo.widgets.scenes.markup import Child, Node, button, h
from paizhuo.widgets.scenes.pieces import notice
from paizhuo.widgets.text.words import Words


class GuidedGame(Board):
    """`pace` is the seconds for which each bot's move stays on show."""

    _css = STYLE
    _timer: threading.Timer | None = None

    def __init__(self, game: str, seats: int, seed: int | str | None, pace: float = 1.0) -> None:
        self._game, self._seats, self._pace = find_game(game), seats, pace
        self._unsaved: Problem | None = None
        self._told = 0
        super().__init__(game, hints=True)
        self.names = seat_names(Words(self.language))
        self.on_move(self._chosen)
        self._deal(seed)

    def _deal(self, seed: int | str | None = None) -> None:
        seed = secrets.token_hex(8) if seed is None else seed
        self.hand = GuidedHand(self._game, self._seats, seed)
        self._update(fresh=True)

    def _undo(self) -> None:
        self.hand.undo()
        self._update(fresh=True)

    def _chosen(self, move: Any) -> None:
        self.hand.play(move)
        self._update()

    def _run(self, node: Node, value: tuple[object, ...]) -> None:
        if node.attributes["data-do"] == "hint":
            self._record("hint")
        super()._run(node, value)

    def _record(self, outcome: Outcome) -> None:
        item = f"guided-{self._game.name}"
        lesson = next((source.id for source in sources().values() if item in source.tasks), item)
        self._unsaved = record(item, outcome, rule=lesson)

    def _update(self, fresh: bool = False) -> None:
        """Show the hand as it stands, and have the bots go on."""
        self._stop()
        while not self._pace and self.hand.advance():
            pass
        dealer, asked = self.hand.dealer, self.hand.asked
        events = dealer.hand.events[0 if fresh else self._told :]
        self._told = len(dealer.hand.events)
        if dealer.outcome:
            self._record("right")
        self.show(dealer.view(LEARNER), events, fresh=fresh, playable=asked)
        if dealer.waiting and not asked:
            self._timer = threading.Timer(self._pace, self._go_on)
            self._timer.daemon = True
            self._timer.start()

    def _go_on(self) -> None:
        with self._lock:
            # An undo may have come while this timer waited for the lock.
            if threading.current_thread() is self._timer:
                self.hand.advance()
                self._update()

    def _stop(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None

    def _content(self) -> tuple[str, Child]:
        words = Words(self.language)
        classes, table = super()._content()
        label = words("course.guided.undo")
        undo = button("undo", self._undo, "button", label, disabled=not self.hand.can_undo)
        deal = push("deal", self._deal, words("course.guided.deal"))
        return classes, [
            table,
            h("div", "row lesson-foot", undo, deal),
            notice(words, self._unsaved),
        ]

    def close(self) -> None:
        self._stop()
        super().close()
