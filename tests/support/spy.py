"""Reads cards from a match's traffic and some seeds alone, not from any peer's state."""

from paizhuo.p2p.core.deck import Place, Secrets
from paizhuo.p2p.core.messages import Entry, Moved, Shares, Shuffled
from paizhuo.p2p.core.signing import Signed
from paizhuo.p2p.crypto.group import IDENTITY, Point, mul, total
from paizhuo.p2p.crypto.hashing import face_point


def points(data):
    return [Point.decode(data[i : i + 33]) for i in range(0, len(data) - 32, 33)]


class Spy:
    def __init__(self, match):
        said = [Entry.read(s).message for s in match.transcript() if isinstance(s, Signed)]
        self.faces = {face_point(face): face for face in match.game.deck}
        self.keyed = Place(said[0].table, 1, next(m.step for m in said if m.body.kind == "key"))
        last = len(match.referee.charter.seats) - 1
        piles = [m.body.cards for m in said if m.seat == last and isinstance(m.body, Shuffled)]
        flat = points(b"".join(piles))
        self.piles = len(piles)
        self.cards = list(zip(flat[::2], flat[1::2], strict=True))  # by slot
        # Every point that each seat ever sent with a share, old piles included.
        self.overheard = {seat: [IDENTITY] for seat in range(last + 1)}
        for message in said:
            if isinstance(message.body, Shares | Moved):
                self.overheard[message.seat] += points(message.body.shares)

    def read(self, slot, seeds, victim):
        """The card in a slot, if these seeds and anything that `victim` has sent will open it."""
        base, hidden = self.cards[slot]
        keys = (Secrets(seat, seed).key(self.keyed) for seat, seed in seeds.items())
        rest = hidden - total([mul(key, base) for key in keys])
        faces = (self.faces.get(rest - share) for share in self.overheard[victim])
        return next(filter(None, faces), None)
