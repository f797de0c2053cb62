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
    "finished",  # every seat that remains has signed the scores
    "caught",  # proven misconduct ended the match
]
Presence: TypeAlias = Literal[
    "here",
    "thinking",  # the table waits for this seat; never during sealed claims
    "stalling",  # on the line, but it has held up one step for far too long
    "reconnecting",  # nothing has been heard from its peer for some seconds
    "away",  # stepped away, and can resume
    "left",  # left for good
    "elsewhere",  # signed a charter that calls us absent, and went to that table
    "sidelined",  # on the line, but unable to play on in this hand: see `Status.sidelined`
]
Verdict: TypeAlias = Literal[
    "sound",  # every key of the first charter signed the end
    "partial",  # some went on without others, and the scores rest on their word alone
    "unfinished",  # everyone agreed as far as it goes
    "misconduct",
    "altered",  # only a record can be
]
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
    """Unlike any other at the table, and the same all through the match."""
    bot: str | None
    """The bot's level or name, or None for a person."""
    runner: int
    """The seat of the first person at the peer that signs for this one: for a bot, who runs it."""
    local: bool = False
    score: int = 0
    presence: Presence = "here"
    agreed: bool = True
    """In the lobby, whether this player has accepted the terms."""
    replaced: bool = False
    """Whether the others went on without this player, so that `bot` now stands in."""
    returning: bool = False
    """Whether a replaced player is back, and has asked to take the seat at the next hand."""
    stopping: bool = False
    """Whether this player has asked to stop after this hand. It holds after they have gone."""
    resigned: bool = False
    """Whether default moves are being made for this player. The match ends with this hand."""
    timed_out: bool = False
    """Whether the timer made this player's latest move."""


@dataclass(frozen=True)
class StepInfo:
    number: int
    hand: int
    """From 1. The opening toss, which makes the fingerprint, is in hand 0."""
    kind: StepKind
    speakers: tuple[int, ...]
    waiting: tuple[int, ...] = ()
    """The speakers who have not been heard. While claims are being sealed, a seat that takes its
    time has a claim, so a live table then lists only those who count as absent."""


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
    """By seat in that hand. Each is the `Player.name` of the same player."""
    outcome: Outcome
    """Its scores include any forfeit."""
    stand_ins: tuple[int, ...] = ()
    """The seats that a bot played for an absent player."""
    unaudited: tuple[int, ...] = ()
    """The seats whose seed was withheld, or lost with their peer."""
    unpaid: int | None = None
    """The seat that won but was not audited, and so was not paid. `outcome.winner` is then None."""


@dataclass(frozen=True)
class Conviction:
    """Who cheated, at which step, and how."""

    seat: int
    """The seat that the message was signed for, which may be a bot's."""
    runner: int
    """The seat of the person whose key signed it."""
    step: StepInfo
    reason: Event
    evidence: tuple[Mapping[str, Any], ...] = field(default=(), repr=False)
    """The signed messages that settled it, as plain data."""


@dataclass(frozen=True)
class Handover:
    """A new charter: some players went on without others, or some took their seats back."""

    void: int | None
    """The hand that was given up, if one was under way. It is dealt again under that number."""
    absent: tuple[tuple[str, int], ...]
    """The name of each player who was called absent, and their score before that hand."""
    signers: tuple[str, ...]
    bots: bool
    """Whether bots took the absent seats."""
    played: int = 0
    """How many hands had been scored once the interrupted one was settled."""
    back: tuple[str, ...] = ()
    """The players who took their seats back from bots."""
    waived: bool = False
    """Whether the signers let the absent off their forfeit."""
    forfeits: tuple[tuple[str, int], ...] = ()
    """Each player's points for the `void` hand. Empty if nothing was paid."""
    ignored: tuple[tuple[Literal["seed", "last-move"], str], ...] = ()
    """What the record itself holds and this charter disregards, and whose it is."""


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
    forfeit: bool = True
    """False if they would waive the forfeit."""


@dataclass(frozen=True, kw_only=True)
class Standing:
    """What the log alone shows, alike for a live table and a record."""

    terms: Terms | None = None
    players: tuple[Player, ...] = ()
    """By seat. Going on without someone, and with no bot in the seat, numbers the seats anew."""
    departed: tuple[Player, ...] = ()
    """The players whose seats were dropped, with their scores. They are numbered on from
    `players`, and are in `everyone`, `names`, `scores` and `ranking`."""
    verdict: Verdict = "unfinished"
    """What `verify` says of the record so far."""
    vouching: tuple[int, ...] = ()
    """The people who stand behind the scores, by their place in `everyone`."""
    not_vouching: tuple[int, ...] = ()
    """The people who were left out, and did not sign them. Any makes the verdict `partial`."""
    agreed: int = 0
    """Every player agreed to the scores of the hands up to and including this one."""
    fingerprint: str | None = None
    """Short enough to read aloud at a live table, and too short to identify a record."""
    seal: str | None = None
    """Identifies a finished match, even against a forger."""
    head: str | None = None
    """The chain's last hash, in hexadecimal."""
    step: StepInfo | None = None
    """The step that is awaited, until the match is over."""
    results: tuple[HandResult, ...] = field(default=(), repr=False)
    handovers: tuple[Handover, ...] = ()
    conviction: Conviction | None = None

    @property
    def everyone(self) -> tuple[Player, ...]:
        """All who have played: those at the table, then those whose seats were dropped."""
        return self.players + self.departed

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(player.name for player in self.everyone)

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(player.score for player in self.everyone)

    @property
    def cheater(self) -> int | None:
        """The seat of the person whose key cheated, even if it signed for a bot."""
        return self.conviction.runner if self.conviction else None

    @property
    def ranked_last(self) -> frozenset[int]:
        """The seats that rank below all others, whatever their scores.

        They are a cheat with every bot that it brought, and a winner whom the others paid though
        its seed never came, which only the first version of the protocol allowed.
        """
        cheat = self.everyone[self.conviction.runner].runner if self.conviction else None
        overpaid = {
            result.names[winner]
            for result in self.results
            if (winner := result.outcome.winner) is not None and winner in result.unaudited
        }
        overpaid -= {name for each in self.handovers for _, name in each.ignored}
        return frozenset(
            player.seat
            for player in self.everyone
            if (player.runner == cheat and not player.replaced) or player.name in overpaid
        )

    @property
    def ranking(self) -> tuple[Player, ...]:
        """Everyone, best first, and then those who are `ranked_last`."""
        last = self.ranked_last
        return tuple(sorted(self.everyone, key=lambda p: (p.seat in last, -p.score)))


@dataclass(frozen=True, kw_only=True)
class Status(Standing):
    phase: Phase = "joining"
    role: Literal["player", "watcher", "relay"] = "player"
    hosting: bool = False
    code: str | None = field(default=None, repr=False)
    code_changes: int = 0
    """How many times wrong guesses have worn the code out, so that the host made another."""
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
    proposals: tuple[Proposal, ...] = ()
    """Each way in which someone has asked to go on, ours first. All who stay must ask alike."""
    forfeit_due: bool = False
    """Whether going on now would cost the absent a forfeit, unless it is waived."""
    sidelined: Literal["signed-away", "seed-lost"] | None = None
    """Why this peer cannot play on in this hand: it signed to give the hand up and that fell
    through, or its journal lacks the hand's seed. The others can go on, and it can then return."""
    left_behind: tuple[int, ...] = ()
    """The people of this peer whom the others went on without, by their place in `everyone`.
    This peer now watches. Those who are `Player.replaced` can `take_seat_back`. If every seat
    comes to be `absent`, they can `go_on` from where they last took part."""
    record: Path | None = None
    """Set once the match is over, or the table closed."""
    closed: bool = False
    error: Problem | None = None
    """Why the table closed by itself."""

    @property
    def over(self) -> bool:
        return self.closed or self.phase in ("finished", "caught")

    @property
    def proposal(self) -> Proposal | None:
        """Our own request to go on, or else another's that we could join."""
        return next(iter(self.proposals), None)

    @property
    def view(self) -> View[Any] | None:
        """The view of the seat that is asked, or else the first local one, or a spectator's."""
        return self.views.get((*self.asked, *self.seats, None)[0])
