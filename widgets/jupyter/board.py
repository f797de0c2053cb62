"""The table as a widget that any dealer can drive."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from paizhuo.engine import Event, Problem, View
from paizhuo.engine.game import AnyGame
from paizhuo.p2p.plugins import load_game
from paizhuo.widgets.jupyter.surface import Surface
from paizhuo.widgets.scenes.board.layout import layout
from paizhuo.widgets.scenes.board.state import BoardState, numbered
from paizhuo.widgets.scenes.markup import Child, flags


class Board(Surface):
    """A card table that draws any view of a game, and reports the moves made on it.

    It decides nothing: whoever holds the dealer makes the move and shows the next view.

    >>> from paizhuo.engine.four_colours import position
    >>> dealer = position(["rHC gAA wP", None], turn=1, discarded="rR")
    >>> board = Board("four-colours", names=["You", "Mei"], language="en", free=True)
    >>> @board.on_move
    ... def moved(move):
    ...     told = len(dealer.hand.events)
    ...     dealer.act(0, move)  # A refusal that escapes is shown with its reason.
    ...     board.show(dealer.view(0), events=dealer.hand.events[told:])
    >>> board.show(dealer.view(0))
    >>> board.play("pong")  # By its buttons, as a person would.
    >>> "you need two more" in board.text
    True

    - `free` lets a learner try illegal moves too: any cards of the hand, any call, any action.
    - `aids=False` hides whatever would answer an exercise: the lit wheel, the account of what
      is faced, marks on bluffs and fouls, the sorting into melds, the hu count and the waits.
    - `hints` adds a button that asks the coach.
    - `large` is for a projector. `compact` is lower, and puts the log under the table.
    - `language`, `theme` (auto, light or dark), `large` and `names` can be set at any time.

    `controls` names what can be pressed (`card:wood`, `card:wood:2`, `move:wood+wood`, `hint`).
    In the page each has that name as its `data-do`. Any thread may call any method.
    """

    def __init__(
        self,
        game: str | AnyGame,
        *,
        names: Sequence[str] = (),
        language: str | None = None,
        free: bool = False,
        aids: bool = True,
        hints: bool = False,
        large: bool = False,
        compact: bool = False,
        theme: str = "auto",
    ) -> None:
        self._state = BoardState(
            load_game(game), self._moved, names, free=free, aids=aids, hints=hints
        )
        self._compact = compact
        self._listeners: list[Callable[[Any], object]] = []
        super().__init__(language, theme, large)

    @property
    def view(self) -> View[Any] | None:
        return self._state.view

    @property
    def names(self) -> Sequence[str]:
        return self._state.names

    @names.setter
    def names(self, names: Sequence[str]) -> None:
        with self._changing():
            self._state.names = tuple(names)

    def show(
        self,
        view: View[Any] | None,
        events: Iterable[Event | str] = (),
        *,
        fresh: bool = False,
        playable: bool = True,
    ) -> None:
        """Draw a view, and add `events` to the log, which `fresh` first empties.

        Unless it is `playable`, the view's moves are not offered.
        """
        with self._changing():
            if fresh:
                self._state.forget()
                self._state.show(None)
            self._state.playable = playable
            self._state.show(view)
            self._state.tell(events)

    def say(self, what: Event | Problem | str | None) -> None:
        """Put a message above the buttons until the next move or view. A `Problem` is in red."""
        with self._changing():
            self._state.notice = what

    def on_move(self, callback: Callable[[Any], object]) -> Callable[[Any], object]:
        """Have `callback` called with each move made on the board."""
        self._listeners.append(callback)
        return callback

    def play(self, move: object) -> None:
        """Pick a move's cards and press its button. `KeyError` if the board does not offer it."""
        with self._lock:
            made = self._state.game.move(str(move))
            self._state.pick([])
            for held in numbered(made.cards):
                if f"move:{made}" not in self.controls and held not in self._state.picked:
                    self.press(held.control)
            self.press(f"move:{made}")

    def _moved(self, move: object) -> None:
        for listener in self._listeners:
            listener(move)

    def _refuse(self, problem: Problem) -> None:
        self._state.notice = problem

    def _content(self) -> tuple[str, Child]:
        return flags(compact=self._compact), layout(self._state, self.language)
