"""What the table wants of the person at this terminal."""

from dataclasses import dataclass
from typing import Literal

from paizhuo.p2p.status import Player, Presence, Status


@dataclass(frozen=True)
class Question:
    """Equal for as long as the same thing is being asked."""

    kind: Literal["agree", "move", "next", "over"]
    seat: int | None = None
    step: int | None = None
    charter: int = 0

    def choices(self, status: Status, coach: bool) -> tuple[str, ...]:
        """The commands that numbers stand for. In a move, numbers are the legal moves."""
        review = ("review",) if coach and status.history and status.seats else ()
        return {
            "agree": ("agree", "leave"),
            "move": (),
            "next": ("next", "last", *review),
            "over": ("quit", *review),
        }[self.kind]


def question_of(status: Status) -> Question | None:
    if status.over:
        return Question("over")
    if status.phase == "lobby":
        waiting = any(player.local and not player.agreed for player in status.players)
        # The host wrote the terms, and is asked only whether to play with those who came.
        early = status.hosting and status.terms and len(status.players) < status.terms.seats
        return Question("agree") if waiting and not early else None
    if status.asked and status.step:
        kind: Literal["move", "next"] = "next" if status.step.kind == "next" else "move"
        return Question(kind, status.asked[0], status.step.number, len(status.handovers))
    return None


def link_of(player: Player) -> Presence:
    """A player's presence, less the thinking that comes and goes with every move."""
    return "here" if player.presence == "thinking" else player.presence


def may_hint(status: Status) -> bool:
    """Against one's own bots, or where the charter says so."""
    return bool(status.terms and status.terms.hints) or all(p.local for p in status.players)
