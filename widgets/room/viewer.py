"""Stepping through a record, from one seat or with all cards open."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from paizhuo.engine.games import GAMES
from paizhuo.engine.history import History
from paizhuo.p2p.record import verify
from paizhuo.widgets.board.markup import Child, control, h
from paizhuo.widgets.board.pieces import say
from paizhuo.widgets.room import trust
from paizhuo.widgets.room.form import select
from paizhuo.widgets.room.review import start_review
from paizhuo.widgets.room.screen import Screen
from paizhuo.widgets.room.stepper import Frame, Stepper
from paizhuo.widgets.words import Words

if TYPE_CHECKING:
    from paizhuo.widgets.room.room import Room


class Played(NamedTuple):
    number: int
    names: tuple[str, ...]
    history: History[Any, Any]


class Recording:
    """A record, verified, with every hand that was dealt in it."""

    def __init__(self, path: Path | str) -> None:
        self.hands: list[Played] = []
        self.report = verify(path, on_hand=lambda *hand: self.hands.append(Played(*hand)))


def start_replay(room: "Room", read: Callable[[], Recording]) -> None:
    room.work(
        "room.busy.verifying", read, lambda found: room.go(Replay(room, found, room.replay_seat))
    )


class Replay(Screen):
    def __init__(self, room: "Room", recording: Recording, seat: int | None) -> None:
        super().__init__(room)
        self._report = recording.report
        self._hands = recording.hands
        self._hand = 0
        self._seat = seat
        self._open = False
        if self._hands:
            assert self._report.terms
            self._stepper = Stepper(GAMES[self._report.terms.game])
            self._retell()

    def title(self) -> str:
        return self.words("room.way.replay")

    def _retell(self) -> None:
        played = self._hands[self._hand]
        if self._seat is not None and self._seat >= len(played.names):
            self._seat = None
        moments = played.history.moments(self._seat, open=self._open)
        self._stepper.frames = [Frame(m.view, m.events, played.names) for m in moments]
        self._stepper.go(self._stepper.at)

    def _choose_hand(self, index: str) -> None:
        self._hand, self._stepper.at = int(index), 0
        self._retell()

    def _choose_seat(self, seat: str) -> None:
        self._seat = int(seat) if seat else None
        self._retell()

    def _open_cards(self) -> None:
        self._open = not self._open
        self._retell()

    def draw(self) -> Child:
        report = self._report
        words = Words(self.room.language, report.names)
        sound = report.verdict == "sound"
        verdict = h(
            "p",
            "good" if sound else "bad",
            sound and "✓ ",
            words(f"room.verdict.{report.verdict}"),
            [" ", say(words, report.problem)] if report.problem else None,
        )
        if not self._hands:
            none = h("p", "quiet", words("room.no-hands"))
            return h("div", "column panel", verdict, trust.account(words, report), none)
        panel = verdict, trust.fingerprint(words, report), self._choices()
        return [trust.account(words, report), self._stepper.draw(words, panel)]

    def _choices(self) -> Child:
        played, game = self._hands[self._hand], self._stepper.stage.game
        words = Words(self.room.language, played.names)
        hands = {
            str(index): words("room.hand" if history.revealed else "room.hand.void", hand=number)
            for index, (number, _, history) in enumerate(self._hands)
        }
        seats = {str(seat): words("room.as-seat", seat=seat) for seat in range(len(played.names))}
        seats[""] = words("room.as-watcher")
        chosen = "" if self._seat is None else str(self._seat)
        review = None
        if self._seat is not None and game.advise and played.history.revealed:
            begin = partial(start_review, self.room, game, played.history, self._seat, played.names)
            review = self.button("review", begin, "small")
        return h(
            "div",
            "row",
            control(
                "hand",
                self._choose_hand,
                select(str(self._hand), hands, aria_label=words("room.field.hand")),
            ),
            control(
                "seat",
                self._choose_seat,
                select(chosen, seats, aria_label=words("room.field.seat")),
            ),
            self.button("open-cards", self._open_cards, "small", aria_pressed=self._open),
            review,
        )
