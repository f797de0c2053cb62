"""Who is in each seat of a table, when seats may have been dropped or taken over by bots."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from paizhuo.p2p.core.charter import Charter


def distinct(names: Iterable[str]) -> tuple[str, ...]:
    """The names, with a seat's number after any that is shared."""
    names = list(names)
    counts = Counter(names)
    found = [f"{name} #{i}" if counts[name] > 1 else name for i, name in enumerate(names, 1)]
    # Beside two Bos, someone may be called "Bo #1".
    return tuple(found) if len(set(found)) == len(found) else distinct(found)


@dataclass(frozen=True)
class Seating:
    """One table's seats. A *player* is known all through a match by their seat in `first`."""

    first: Charter
    charter: Charter
    players: tuple[int, ...]
    """The player in each seat of `charter`."""

    @classmethod
    def opening(cls, charter: Charter) -> "Seating":
        return cls(charter, charter, tuple(range(len(charter.seats))))

    @cached_property
    def everyone(self) -> tuple[int, ...]:
        """The players by seat, and after them those whose seats were dropped."""
        dropped = (p for p in range(len(self.first.seats)) if p not in self.players)
        return (*self.players, *dropped)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The name of each of `everyone`."""
        names = distinct(seat.name for seat in self.first.seats)
        return tuple(names[player] for player in self.everyone)

    @cached_property
    def stand_ins(self) -> tuple[int, ...]:
        """The seats that a bot plays for an absent player."""
        seats = enumerate(self.charter.seats)
        return tuple(number for number, seat in seats if seat.key != self.owner(number))

    @property
    def complete(self) -> bool:
        """Whether every key of the first charter is at this table."""
        return set(self.charter.keys) == set(self.first.keys)

    def owner(self, place: int) -> bytes:
        """The key that the player at this place in `everyone` began with."""
        return self.first.seats[self.everyone[place]].key

    def people(self, key: bytes) -> tuple[int, ...]:
        """The places in `everyone` of a peer's people; if it brought only bots, of the first."""
        places = [place for place in range(len(self.everyone)) if self.owner(place) == key]
        people = [place for place in places if not self.first.seats[self.everyone[place]].bot]
        return tuple(people or places[:1])

    def responsible(self, seat: int) -> int:
        """The person who answers for a seat: its own, or whoever runs the bot in it."""
        people = self.people(self.charter.seats[seat].key)
        return seat if seat in people else people[0]
