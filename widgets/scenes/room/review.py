"""A seat's costliest decisions in a hand, each of which can be tried again."""

from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Any

from paizhuo.engine import Event, LocalDealer, Problem, coach
from paizhuo.engine.game import Advice, AnyGame
from paizhuo.engine.history import History
from paizhuo.widgets.scenes.board.layout import layout
from paizhuo.widgets.scenes.board.state import BoardState
from paizhuo.widgets.scenes.looks import look_of
from paizhuo.widgets.scenes.markup import Child, Node, h
from paizhuo.widgets.scenes.pieces import minis, say
from paizhuo.widgets.scenes.room.screen import Navigator, Screen
from paizhuo.widgets.text.words import Words

CLOSE_ENOUGH = 0.5
"""Points within which the coach cannot tell two moves apart."""


def start_review(
    room: Navigator, game: AnyGame, history: History[Any, Any], seat: int, names: Sequence[str]
) -> None:
    room.compute(
        "room.busy.reviewing",
        partial(coach.review, game, history, seat, least=CLOSE_ENOUGH),
        lambda mistakes: room.go(ReviewScreen(room, game, history, names, mistakes)),
    )


class ReviewScreen(Screen):
    """Lists the mistakes, each with the move that was made and a better one."""

    name = "review"

    def __init__(
        self,
        room: Navigator,
        game: AnyGame,
        history: History[Any, Any],
        names: Sequence[str],
        mistakes: Sequence[coach.Mistake[Any, Any]],
    ) -> None:
        super().__init__(room)
        self.game = game
        self.history = history
        self.names = names
        self._mistakes = mistakes

    @property
    def words(self) -> Words:
        return Words(self.room.language, self.names)

    def title(self) -> str:
        return self.words("room.review")

    def draw(self) -> Child:
        about = "room.review.about" if self._mistakes else "room.review.none"
        return h(
            "div",
            "column",
            h("p", "panel", self.words(about)),
            [self._mistake(number, mistake) for number, mistake in enumerate(self._mistakes, 1)],
        )

    def _mistake(self, number: int, mistake: coach.Mistake[Any, Any]) -> Node:
        words, view = self.words, mistake.view
        state = BoardState(self.game, names=self.names)
        state.show(view)
        drawing = look_of(self.game.name).renderer(state, view, words)

        def option(key: str, advice: Advice[Any]) -> Node:
            move = h("strong", "", say(words, Event(key, {"move": drawing.label(advice.move)})))
            return h("div", "", move, h("p", "sentence reason", say(words, advice.reason)))

        cost = h("h2", "title", words("room.review.cost", number=number, cost=mistake.cost))
        retry = partial(self._retry, mistake)
        return h(
            "section",
            "panel stack",
            h("div", "row spaced", cost, self.button(f"retry:{number}", retry, "primary")),
            h("p", "quiet", say(words, drawing.question() or "")),
            minis(words, view.cards, game=self.game.name),
            option("room.review.played", mistake.played),
            h(
                "details",
                "",
                h("summary", "", words("room.review.show")),
                option("room.review.best", mistake.best),
            ),
        )

    def _retry(self, mistake: coach.Mistake[Any, Any]) -> None:
        self.room.go(RetryScreen(self, mistake))


class RetryScreen(Screen):
    """The position again, until a move as good as the best is found."""

    name = "retry"

    def __init__(self, review: ReviewScreen, mistake: coach.Mistake[Any, Any]) -> None:
        super().__init__(review.room)
        self._seat: int = mistake.view.seat
        self._dealer = LocalDealer.rewind(review.history, mistake.index, Random(0))
        self._advice = coach.advice(review.game, mistake.view)
        self._state = BoardState(review.game, self._judge, review.names, hints=True)
        self._state.show(self._dealer.view(self._seat))
        self._state.tell(self._dealer.hand.events)

    def title(self) -> str:
        return self.words("room.retry")

    def refuse(self, problem: Problem) -> None:
        self._state.notice = problem

    def _judge(self, move: Any) -> None:
        state, dealer = self._state, self._dealer
        tried = next((advice for advice in self._advice if advice.move == move), None)
        if tried is None:
            raise Problem("room.retry.other")
        if (cost := self._advice[0].value - tried.value) > CLOSE_ENOUGH:
            raise Problem("room.retry.worse", cost=cost, reason=tried.reason)
        told = len(dealer.hand.events)
        dealer.act(self._seat, move)
        state.show(dealer.view(self._seat))
        state.tell(dealer.hand.events[told:])
        state.playable, state.notice = False, Event("room.retry.right", {"reason": tried.reason})

    def draw(self) -> Child:
        return layout(self._state, self.room.language)
