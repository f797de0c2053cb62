"""What a table tells its front end: frozen, and free of keys, seeds and others' cards."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeAlias

from paizhuo.engine import Event, Outcome, Problem, View
from paizhuo.engine.history import History
from paizhuo.p2p.core.charter import Terms

Phase: TypeAlias = Literal[
    "joining",  # not yet admitted, or still without a charter to watch
    "lobby",  # seats are being taken, and the terms agreed
    "playing",
    "finished",  # every seat has signed the scores
    "caught",  # proven misconduct ended the match
]
Presence: TypeAlias = Literal["here", "thinking", "reconnecting", "left"]
StepKind: TypeAlias = Literal[
    "commit",  # each seat commits to its seed
    "key",
    "shuffle",
    "shares",  # cards are dealt or turned up
    "seal",  # a toss or a round of claims: all commit,
    "unseal",  # then all open
    "move",
    "declare",
    "box-key",  # a private showing: the viewer's key,
    "box",  # the cards sealed to it,
    "accept",  # and the viewer's acceptance or dispute
    "reveal",  # seeds, each audited as it arrives
    "next",  # another hand, or stop?
    "end",
]


@dataclass(frozen=True)
class Player:
    seat: int
    name: str
    bot: str | None
    """The bot's level or name, or None for a person."""
    runner: int
    """The first seat of the peer that signs for this one: for a bot, who runs it."""
    local: bool = False
    score: int = 0
    presence: Presence = "here"
    agreed: bool = True
    """In the lobby, whether this player has accepted the terms."""


@dataclass(frozen=True)
class StepInfo:
    number: int
    hand: int
    """From 1. The opening toss, which makes the fingerprint, is in hand 0."""
    kind: StepKind
    speakers: tuple[int, ...]
    waiting: tuple[int, ...] = ()
    """The speakers who have not been heard."""


@dataclass(frozen=True)
class Told:
    """An event, with the players' names as they then stood. `serial` rises by one each time."""

    serial: int
    hand: int
    event: Event
    names: tuple[str, ...]


@dataclass(frozen=True)
class HandResult:
    hand: int
    names: tuple[str, ...]
    outcome: Outcome


@dataclass(frozen=True)
class Conviction:
    """Who cheated, at which step, and how."""

    seat: int
    runner: int
    step: StepInfo
    reason: Event
    evidence: tuple[Mapping[str, Any], ...] = field(default=(), repr=False)
    """The signed messages that settled it, as plain data."""


@dataclass(frozen=True)
class Handover:
    """A new charter, under which some players went on without others."""

    void: int | None
    """The hand that was given up, if one was under way."""
    absent: tuple[tuple[str, int], ...]
    """The name and the score of each player who was called absent."""
    signers: tuple[str, ...]
    bots: bool
    """Whether bots took the absent seats."""


@dataclass(frozen=True)
class Proofs:
    """What has been verified in this hand. All but `shares`, a count, list seats."""

    commits: tuple[int, ...] = ()
    keys: tuple[int, ...] = ()
    shuffles: tuple[int, ...] = ()
    """For the latest pile."""
    shares: int = 0
    audits: tuple[int, ...] = ()


@dataclass(frozen=True)
class Proposal:
    """Some players want to go on without the absent ones."""

    absent: tuple[int, ...]
    bots: bool
    by: tuple[int, ...]


@dataclass(frozen=True, kw_only=True)
class Standing:
    """What the log alone shows, alike for a live table and a record."""

    terms: Terms | None = None
    players: tuple[Player, ...] = ()
    """By seat. Going on without someone numbers the seats anew."""
    fingerprint: str | None = None
    head: str | None = None
    """The chain's last hash, in hexadecimal."""
    step: StepInfo | None = None
    """The step that is awaited, until the match is over."""
    results: tuple[HandResult, ...] = field(default=(), repr=False)
    handovers: tuple[Handover, ...] = ()
    conviction: Conviction | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(player.name for player in self.players)

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(player.score for player in self.players)

    @property
    def cheater(self) -> int | None:
        return self.conviction.seat if self.conviction else None

    @property
    def ranking(self) -> tuple[Player, ...]:
        """Best first, but a cheat, with every seat that it runs, last."""
        cheat = self.conviction.runner if self.conviction else None
        return tuple(sorted(self.players, key=lambda p: (p.runner == cheat, -p.score)))


@dataclass(frozen=True, kw_only=True)
class Status(Standing):
    phase: Phase = "joining"
    role: Literal["player", "watcher", "relay"] = "player"
    hosting: bool = False
    code: str | None = field(default=None, repr=False)
    addresses: tuple[str, ...] = ()
    """Each `HOST:PORT` at which this peer can be joined, likeliest first."""
    connected: bool = True
    """False while this peer needs others and has no link to any."""
    hand: int = 0
    seats: tuple[int, ...] = ()
    """The seats of the people at this peer."""
    asked: tuple[int, ...] = ()
    """Those of them that must decide now: by `act`, or at a `next` step by `ready`."""
    deadline: float | None = None
    """When their time runs out, by `time.time()`."""
    views: Mapping[int | None, View[Any]] = field(default_factory=dict, repr=False)
    """A view for each of `seats`, and under None a spectator's; empty before the first deal.
    The last hand's stay until the next is dealt."""
    events: tuple[Told, ...] = field(default=(), repr=False)
    """The latest thousand, the game's and the table's."""
    proofs: Proofs = Proofs()
    steps: tuple[StepInfo, ...] = field(default=(), repr=False)
    """The latest two hundred that are complete."""
    history: History[Any, Any] | None = field(default=None, repr=False)
    """The last hand that was scored, whose cards are public."""
    stopping: bool = False
    """Whether someone has asked to stop after this hand."""
    absent: tuple[int, ...] = ()
    """Seats that the rest may go on without: away, or holding up one step for far too long."""
    proposal: Proposal | None = None
    record: Path | None = None
    """Set once the match is over, or the table closed."""
    closed: bool = False
    error: Problem | None = None
    """Why the table closed by itself."""

    @property
    def over(self) -> bool:
        return self.closed or self.phase in ("finished", "caught")

    @property
    def view(self) -> View[Any] | None:
        """The view of the seat that is asked, or else the first local one, or a spectator's."""
        return self.views.get((*self.asked, *self.seats, None)[0])
