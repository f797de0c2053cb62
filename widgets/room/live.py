"""A table in play."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from typing import TYPE_CHECKING, Any

from paizhuo.engine import Event, Problem
from paizhuo.p2p.status import Player, Status
from paizhuo.p2p.table import Table
from paizhuo.widgets.board.felt import keyed
from paizhuo.widgets.board.layout import layout
from paizhuo.widgets.board.markup import Child, Node, button, h
from paizhuo.widgets.board.pieces import say
from paizhuo.widgets.board.stage import LOG_LINES, Badge, Stage
from paizhuo.widgets.room import trust
from paizhuo.widgets.room.absence import absence
from paizhuo.widgets.room.ending import ending
from paizhuo.widgets.room.follower import Follower
from paizhuo.widgets.room.gathering import Gathering, bot_note
from paizhuo.widgets.room.menu import how_to_play, menu
from paizhuo.widgets.room.review import start_review
from paizhuo.widgets.room.screen import Screen
from paizhuo.widgets.words import Words

if TYPE_CHECKING:
    from paizhuo.widgets.room.room import Room


class Live(Screen):
    def __init__(
        self,
        room: "Room",
        table: Table,
        changing: Callable[[], AbstractContextManager[object]],
        again: Callable[[], object] | None,
    ) -> None:
        super().__init__(room)
        self.table = table
        self.again = again
        self.status = Status()
        """As far as the screen has got, which may be a few moves behind the table."""
        self._stage: Stage | None = None
        self._told = -1
        self._uncovered: int | None = None
        """Of several people at this screen, the one whose cards are on show."""
        self._summed_up = False
        self._gathering = Gathering(self, table)
        self._follower = Follower(table, self._show, changing, room.pace)
        self._follower.start()

    def stop(self) -> None:
        self._follower.stop()

    @property
    def words(self) -> Words:
        return Words(self.room.language, self.status.names)

    @property
    def must_move(self) -> bool:
        return any(
            view.moves for seat, view in self.status.views.items() if seat in self.status.asked
        )

    @property
    def _seat(self) -> int | None:
        seats = self.status.seats
        return seats[0] if len(seats) == 1 else self._uncovered

    # Following the table.

    def _show(self, status: Status) -> None:
        before, self.status = self.status, status
        # The cover drops when the turn passes to someone else here, and between hands.
        theirs = status.asked and self._uncovered not in status.asked
        handed_over = theirs and (status.asked, status.step) != (before.asked, before.step)
        if handed_over or (status.hand, status.names) != (before.hand, before.names):
            self._uncovered = None
        if status.terms and status.phase not in ("joining", "lobby"):
            self._stage = stage = self._stage or Stage(self.table.game, self._act)
            stage.names, stage.hints = status.names, status.terms.hints
            stage.badges = [self._badge(player, status.terms.game) for player in status.players]
            news = [told for told in status.events[-LOG_LINES:] if told.serial > self._told]
            for told in news:
                stage.tell([told.event], told.names)
            if news:
                self._told, stage.latest = news[-1].serial, [told.event for told in news]
            self._turn_to(self._uncovered)

    def _badge(self, player: Player, game: str) -> Badge:
        if player.seat in self.status.absent:
            return Badge(player.score, Event(f"table.presence.{player.presence}"), away=True)
        thinking = player.presence == "thinking" and not player.local and self._awaits_choice()
        note = Event("table.presence.thinking") if thinking else None
        return Badge(player.score, bot_note(player, game) or note)

    def _awaits_choice(self) -> bool:
        return self.status.step is not None and self.status.step.kind in ("move", "seal", "next")

    def _turn_to(self, seat: int | None) -> None:
        assert self._stage
        self._uncovered, status = seat, self.status
        self._stage.show(None if self._dealing() else status.views.get(self._seat))
        self._stage.playable = self._seat in status.asked

    def _dealing(self) -> bool:
        """The last hand's views stay until the next is dealt, but are no longer shown."""
        status, view = self.status, self.status.views.get(None)
        if view is None or view.outcome is None:
            return view is None
        return status.step is not None and status.step.kind not in ("reveal", "next", "end")

    def _act(self, move: Any) -> None:
        assert self.status.step
        self.do(partial(self.table.act, move, seat=self._seat, step=self.status.step.number))

    def do(self, request: Callable[[], object]) -> None:
        """Ask something of the table, and show its effect at once."""
        request()
        self.room.dialog = None
        self._follower.catch_up()

    def refuse(self, problem: Problem) -> None:
        if self._stage and not self.status.over:
            self._stage.notice = problem
        else:
            super().refuse(problem)

    # Drawing.

    def title(self) -> str:
        terms, hand = self.status.terms, self.status.hand
        if terms is None:
            return ""
        game = self.words(f"{terms.game}.title")
        return self.words("room.title", game=game, hand=hand, hands=terms.hands) if hand else game

    def tools(self) -> Child:
        status, room = self.status, self.room
        shared = len(status.seats) > 1 and self._uncovered is not None
        playing = self._stage is not None and not status.over
        return [
            shared and self.button("cover", partial(self._turn_to, None), "small"),
            status.terms is not None
            and self.button("rules", partial(room.ask, partial(how_to_play, self)), "small"),
            self.button("menu", partial(room.ask, partial(menu, self)), "small")
            if playing
            else self.button("lobby", room.rise, "small"),
        ]

    def draw(self) -> Child:
        status, stage, words = self.status, self._stage, self.words
        scored = stage is not None and stage.view is not None and stage.view.outcome is not None
        last_look = status.phase == "finished" and scored and not self._summed_up
        if status.over and not last_look:
            return ending(self)
        if stage is None:
            return self._gathering.draw(status)
        if scored:
            prompt = self._after_hand()
        elif stage.view:
            prompt = self._cover()
        elif status.step and status.step.kind == "next":
            question = h("p", "title", words("room.new-charter"))
            prompt = h("div", "prompt lone", question, self._after_hand())
        else:
            prompt = trust.dealing(words, status)
        inspect = self.button("inspect", self.inspect, "small", disabled=not status.steps)
        panel = h(
            "section",
            "panel stack trust",
            h("div", "row spaced", h("h2", "heading", words("room.trust")), inspect),
            trust.checklist(words, status),
            trust.fingerprint(words, status),
        )
        return [absence(self), layout(stage, words.language, panel, prompt, self._clock())]

    def inspect(self) -> None:
        self.room.ask(trust.Inspector(self, self.table, self.status.steps))

    def _clock(self) -> Child:
        deadline = self.status.deadline
        if deadline is None:
            return None
        seconds, label = f"{deadline - time.time():.1f}", self.words("room.time-left")
        return h("span", "clock", data_seconds=seconds, role="timer", aria_label=label)

    def _cover(self) -> Child:
        """With several people at one screen, no cards show until their owner asks."""
        status, words = self.status, self.words
        if len(status.seats) < 2 or self._uncovered is not None:
            return None
        asked = next(iter(status.asked), None)
        message = Event("room.covered") if asked is None else Event("room.pass-to", {"seat": asked})
        looks = [
            button(
                f"uncover:{seat}",
                partial(self._turn_to, seat),
                "button gold" if seat == asked else "button ghost",
                words("room.uncover", seat=seat),
                data_focus=seat == asked,
            )
            for seat in status.seats
        ]
        return h(
            "div",
            "cover",
            h("p", "title", say(words, message), role="status"),
            h("div", "choices", looks),
            data_key=f"cover-{asked}",
        )

    def reviews(self) -> list[Node]:
        """A button for each person here, to go over the last hand."""
        status, words = self.status, self.words
        if status.history is None or self.table.game.advise is None:
            return []
        game, history = self.table.game, status.history
        return [
            button(
                f"review:{seat}",
                partial(start_review, self.room, game, history, seat, status.names),
                "button",
                words("room.review.seat", seat=seat)
                if status.seats[1:]
                else words("room.review.own"),
            )
            for seat in status.seats
        ]

    def _after_hand(self) -> Child:
        status, words = self.status, self.words
        waiting = None
        if status.over:
            onward = [keyed("scores", self._sum_up, "gold", words("room.do.scores"), "N")]
        elif status.asked:
            ready = partial(self.do, self.table.ready)
            label = words("room.do.finish" if status.stopping else "room.do.next")
            onward = [keyed("next", ready, "gold", label, "N")]
            if not status.stopping:
                onward.append(self.button("stop-here", partial(self.do, self.table.stop)))
        else:
            onward = []
            awaited = status.step.waiting if status.step else ()
            waiting = h("p", "", say(words, Event("room.waiting.seats", {"seats": awaited})))
        return [waiting, h("div", "choices", onward, self.reviews(), data_key="after")]

    def _sum_up(self) -> None:
        self._summed_up = True
