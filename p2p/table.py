"""The one table that every front end drives."""

import os
import time
from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar, Self, TypedDict, Unpack
from weakref import WeakSet

from msgspec.structs import replace

from paizhuo.engine import Bot, Move
from paizhuo.engine.game import AnyGame
from paizhuo.p2p.core.charter import clean_name, draw_up, game_of
from paizhuo.p2p.core.errors import TableError
from paizhuo.p2p.core.signing import Signer
from paizhuo.p2p.mesh.code import new_digits, new_number, read_code
from paizhuo.p2p.mesh.journal import Participant, Profile
from paizhuo.p2p.mesh.peer import Peer
from paizhuo.p2p.mesh.seats import PlayOptions, bot_participant
from paizhuo.p2p.mesh.session import MatchSession
from paizhuo.p2p.net import discovery
from paizhuo.p2p.net.addresses import LOOPBACK, listen_address
from paizhuo.p2p.net.joining import enter, where_to_call
from paizhuo.p2p.net.peer_thread import PeerThread
from paizhuo.p2p.plugins import KNOWN_GAMES, load_game
from paizhuo.p2p.status import Status
from paizhuo.p2p.storage.home import home
from paizhuo.p2p.storage.saved import HeldJournal, Saved


class Options(TypedDict, total=False):
    """How this peer takes part. None of it is in the charter."""

    listen: str | None
    """The one local address to use. Default: `PAIZHUO_LISTEN`, or else every interface."""
    port: int | None
    lan: bool
    """If false, use loopback alone, and no mDNS."""
    accept: bool
    """If false, take no calls, and reach the others by calling them."""
    auto: str | Bot | None
    """A bot that agrees to the terms, and plays for this peer's people at full speed."""
    pace: float
    """Seconds that this peer's bots wait before a move."""
    patience: float | None
    """Seconds after which to ask that bots take the seats of the absent."""
    home: Path | None
    games: Mapping[str, AnyGame]


class Table:
    """A place at a table, from `host`, `join` or `resume`. Any thread may call it."""

    _open: ClassVar[WeakSet["Table"]] = WeakSet()

    def __init__(
        self,
        held: HeldJournal,
        options: Options,
        bots: dict[str, Bot] | None = None,
        make_session: Callable[..., MatchSession] = MatchSession,
    ) -> None:
        self._games = options.get("games", KNOWN_GAMES)
        self._play_options = PlayOptions(
            auto=options.get("auto"),
            pace=options.get("pace", 0),
            patience=options.get("patience"),
            bots=bots or {},
        )
        self._thread = PeerThread(
            held,
            listen=_listen(options, held.journal.profile.lan),
            port=options.get("port"),
            games=self._games,
            play_options=self._play_options,
            make_session=make_session,
        )
        self._open.add(self)

    @classmethod
    def _create(cls, profile: Profile, options: Options, *parts: Any) -> Self:
        profile = replace(profile, lan=options.get("lan", True))
        held = HeldJournal.create(options.get("home") or home(), profile)
        try:
            return cls(held, options, *parts)
        except BaseException:
            held.release(delete=True)
            raise

    @classmethod
    def host(
        cls,
        game: str | AnyGame,
        *,
        name: str | None,
        seats: int = 4,
        bots: Iterable[str | Bot] = (),
        hands: int = 2,
        rules: Mapping[str, object] | None = None,
        timer: int | None = None,
        hints: bool = False,
        classroom: int | None = None,
        **options: Unpack[Options],
    ) -> Self:
        """Open a table. With no `name` the host takes no seat, and only relays.

        `classroom` is the table's number on a classroom's board. Such a table can be resumed, with
        the same code, even if it was closed before play began.
        """
        _check(options)
        game, bots = load_game(game), list(bots)
        terms = draw_up(game, seats, hands, rules, timer, hints)
        if len(bots) > (0 if name is None else seats - 1):
            raise TableError("table.error.too-many-bots", bots=len(bots), seats=seats)
        if auto := options.get("auto"):
            options["auto"] = game.bot(auto)
        options["games"] = ChainMap({game.name: game}, options.get("games", KNOWN_GAMES))  # type: ignore[arg-type]
        own: dict[str, Bot] = {}
        participants = [] if name is None else [Participant(clean_name(name))]
        for bot in bots:
            participants.append(bot_participant(game, bot, participants, own))
        taken = {table._thread.held.journal.profile.number for table in list(cls._open)}
        if options.get("lan", True):
            taken |= discovery.numbers_in_use(_listen(options))
        secret = os.urandom(32)
        profile = Profile(
            secret=secret,
            role="relay" if name is None else "player",
            number=new_number(taken),
            code=new_digits(),
            host=Signer(secret).key,
            terms=terms,
            participants=tuple(participants),
            agreed=bool(auto),
            classroom=classroom,
            accept=options.get("accept", True),
        )
        return cls._create(profile, options, own)

    @classmethod
    def join(
        cls,
        code: str,
        *,
        name: str | None = None,
        at: str | None = None,
        watch: bool = False,
        **options: Unpack[Options],
    ) -> Self:
        """Take a seat, or `watch`. Without an address, the table is looked for on the LAN."""
        return cls._join(code, name, at, watch, options, MatchSession)

    @classmethod
    def _join(
        cls,
        code: str,
        name: str | None,
        at: str | None,
        watch: bool,
        options: Options,
        make_session: Callable[..., MatchSession],
    ) -> Self:
        _check(options)
        number, digits = read_code(code)
        profile = Profile(
            secret=os.urandom(32),
            role="watcher" if watch else "player",
            number=number,
            code=digits,
            participants=() if watch else (Participant(clean_name(name or "")),),
            accept=options.get("accept", True) and not watch,
        )
        addresses = where_to_call(number, at, _listen(options))
        table = cls._create(profile, options, None, make_session)
        try:
            enter(table._thread, addresses)
            if isinstance(auto := options.get("auto"), str):
                table.game.bot(auto)
        except BaseException:
            table.leave()
            raise
        return table

    @classmethod
    def resume(cls, saved: Saved | Path | str, **options: Unpack[Options]) -> Self:
        """Go back to a table. A process that still holds its journal is asked to let go."""
        _check(options)
        held = HeldJournal(saved.path if isinstance(saved, Saved) else Path(saved).absolute())
        try:
            if "accept" in options:
                held.journal.update(accept=options["accept"])
            if options.get("auto"):
                held.journal.update(agreed=True)
            return cls(held, options)
        except BaseException:
            held.release()
            raise

    # Looking.

    @property
    def status(self) -> Status:
        return self._thread.status

    @property
    def game(self) -> AnyGame:
        terms = self.status.terms
        if terms is None:
            raise TableError("table.error.not-in-lobby")
        return game_of(terms, self._games)

    @property
    def journal(self) -> Path:
        return self._thread.held.path

    def subscribe(self, callback: Callable[[Status], None]) -> Callable[[], None]:
        """Have each new status passed to `callback`, until the function returned is called.

        It runs on the table's thread, so it must be quick, and must not call the table.
        """
        subscribers = self._thread.subscribers
        subscribers.append(callback)

        def unsubscribe() -> None:
            with suppress(ValueError):
                subscribers.remove(callback)

        return unsubscribe

    def wait(
        self,
        until: Callable[[Status], object] = lambda status: status.asked or status.over,
        timeout: float | None = None,
    ) -> Status:
        """The first status that satisfies `until`, or the last if the table closes."""
        changed = self._thread.changed
        deadline = None if timeout is None else time.monotonic() + timeout
        with changed:
            while not (until(status := self.status) or status.closed):
                left = 0.5 if deadline is None else deadline - time.monotonic()
                if left <= 0:
                    raise TimeoutError(f"the table is still {status.phase}, at {status.step}")
                changed.wait(min(left, 0.5))  # On Windows an endless wait ignores Ctrl-C.
        return status

    def messages(self, step: int) -> list[dict[str, Any]]:
        """The signed messages of a step, as plain data."""
        return self._thread.call(lambda peer: _session(peer).match.messages(step))

    # In the lobby.

    def agree(self) -> None:
        """Accept the terms. Play starts when the table is full and all have."""
        self._thread.call(Peer.agree)

    def add_bot(self, bot: str | Bot = "easy") -> None:
        game, own = self.game, self._play_options.bots
        self._thread.call(
            lambda peer: peer.add(
                bot_participant(game, bot, peer.journal.profile.participants, own)
            )
        )

    def add_player(self, name: str) -> None:
        """Seat another person at this peer."""
        self._thread.call(lambda peer: peer.add(Participant(clean_name(name))))

    def turn_away(self, seat: int) -> None:
        """Free a seat: one that this peer added, or as the host, anyone's."""
        self._thread.call(lambda peer: peer.turn_away(seat))

    # In play.

    def act(self, move: Move | str, *, seat: int | None = None, step: int | None = None) -> None:
        """Move, or raise and change nothing. Given a `step`, refuse to move at any other."""

        def act(peer: Peer) -> None:
            session = _seated(peer)
            if step not in (None, session.match.referee.log.step):
                raise TableError("table.error.too-late")
            session.seats.act(seat, move)

        self._thread.call(act)

    def ready(self) -> None:
        """Go on to the next hand."""
        self._thread.call(lambda peer: _seated(peer).seats.ready())

    def stop(self) -> None:
        """End the match after this hand."""
        self._thread.call(lambda peer: _seated(peer).journal.update(stopping=True))

    def resign(self, seat: int | None = None) -> None:
        """Make default moves for one person to the end of this hand, and end the match there."""
        self._thread.call(lambda peer: _seated(peer).seats.resign(seat))

    def go_on(self, bots: bool, forfeit: bool = True) -> None:
        """Ask to go on without the absent, or with `bots` in their seats. All who stay must.

        If that gives up a hand, the absent pay the game's `forfeit`, unless it is waived.
        """
        self._thread.call(lambda peer: _session(peer).go_on(bots, forfeit))

    def keep_waiting(self) -> None:
        self._thread.call(lambda peer: _seated(peer).vote.keep_waiting())

    def take_seat_back(self) -> None:
        """After the others have gone on with a bot in our seat, play again from the next hand."""
        self._thread.call(lambda peer: _session(peer).ask_for_seat(True))

    def keep_watching(self) -> None:
        """Take back `take_seat_back`."""
        self._thread.call(lambda peer: _session(peer).ask_for_seat(False))

    # Going.

    def close(self) -> None:
        """Step away. A match that is under way can be resumed."""
        self._thread.close(forget=False)
        self._open.discard(self)

    def leave(self) -> None:
        """Go for good. The record stays, and the journal is deleted."""
        self._thread.close(forget=True)
        self._open.discard(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Table {self.status.phase}: {self.status.names}>"


def _check(options: Options) -> None:
    if unknown := options.keys() - Options.__optional_keys__:
        raise TypeError(f"unknown option {min(unknown)!r}")
    if not 0 <= (port := options.get("port") or 0) < 65536:
        raise TableError("table.error.port", port=port)


def _listen(options: Options, lan: bool = True) -> str:
    return listen_address(options.get("listen")) if lan and options.get("lan", True) else LOOPBACK


def _session(peer: Peer) -> MatchSession:
    if peer.session is None:
        raise TableError("table.error.not-started")
    return peer.session


def _seated(peer: Peer) -> MatchSession:
    if not _session(peer).seats.ours:
        raise TableError("table.error.no-seat")
    return _session(peer)
