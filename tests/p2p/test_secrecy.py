"""Everyone else at the table, pooling every message and every secret, cannot read one seat."""

from collections import Counter, defaultdict

import pytest

from paizhuo.p2p import Cheat, Sandbox
from paizhuo.p2p.core.deck import Place, Secrets
from paizhuo.p2p.core.messages import Entry, Moved, Shares, Shuffled
from paizhuo.p2p.core.signing import Signed
from paizhuo.p2p.crypto.group import IDENTITY, Point, mul, total
from paizhuo.p2p.crypto.hashing import face_point

HONEST = 0


class Hoarder(Cheat):
    """Plays by the rules, but draws whenever its hand is small or the discards are many."""

    def choose(self, view, move):
        legal = {str(move): move for move in view.moves}
        if len(view.cards) < 4 or len(view.discards) > 14 or view.reshuffles:
            return legal.get("draw") or legal["stop"]
        return view.moves[0] if str(move) == "challenge" else move


def points(data):
    return [Point.decode(data[i : i + 33]) for i in range(0, len(data) - 32, 33)]


class Spy:
    """Works from the traffic and from seeds alone, not from any peer's state."""

    def __init__(self, box):
        match = box._parties[HONEST].match
        said = [Entry.read(s).message for s in match.transcript() if isinstance(s, Signed)]
        self.faces = {face_point(face): face for face in box.game.deck}
        self.keyed = Place(said[0].table, 1, next(m.step for m in said if m.body.kind == "key"))
        last = len(box.standing.players) - 1
        piles = [m.body.cards for m in said if m.seat == last and isinstance(m.body, Shuffled)]
        flat = points(b"".join(piles))
        self.piles = len(piles)
        self.cards = list(zip(flat[::2], flat[1::2], strict=True))  # by slot
        # Every point that the honest seat ever sent with a share, old piles included.
        sent = (
            m.body.shares for m in said if m.seat == HONEST and isinstance(m.body, Shares | Moved)
        )
        self.overheard = [IDENTITY, *(point for shares in sent for point in points(shares))]

    def read(self, slot, seeds):
        base, hidden = self.cards[slot]
        keys = (Secrets(seat, seed).key(self.keyed) for seat, seed in seeds.items())
        rest = hidden - total([mul(key, base) for key in keys])
        return next(filter(None, (self.faces.get(rest - share) for share in self.overheard)), None)


@pytest.mark.parametrize(
    ("game", "piles"), [("four-colours", 1), ("five-elements", 1), ("five-elements", 2)]
)
def test_the_rest_of_the_table_cannot_open_a_seat_or_the_stock(game, piles):
    cheats = dict.fromkeys(range(3), Hoarder()) if game == "five-elements" else {}
    box = Sandbox(game, 3, cheats=cheats, seed=4)
    referee = box._parties[HONEST].match.referee
    shuffles = moves = 0
    while shuffles < 3 * piles or moves < 4:
        kind = box.step().kind
        shuffles += kind == "shuffle"
        moves += kind == "move" and shuffles == 3 * piles

    spy, hand = Spy(box), referee.dealer.hand
    assert spy.piles == piles
    seeds = {party.seat: party.secrets[1].seed for party in box._parties}
    pooled = {seat: seed for seat, seed in seeds.items() if seat != HONEST}
    held = {slot for slots in hand.held for slot in slots}
    ours = [slot for slot in hand.held[HONEST] if slot not in hand.public]
    stock = [slot for slot in range(hand.slot_count) if slot not in held | hand.public.keys()]
    assert ours and stock
    if piles == 2:
        assert min(max(ours), min(stock)) >= len(box.game.deck)

    assert {spy.read(slot, pooled) for slot in ours + stock} == {None}
    assert all(spy.read(slot, pooled) for slot in hand.held[1])  # The method does work.
    assert all(spy.read(slot, seeds) for slot in stock)
    mine = [spy.read(slot, seeds) for slot in hand.held[HONEST]]
    assert sorted(mine) == sorted(box.view(HONEST).cards)

    for party in box._parties:
        known = party.secrets[1].known(party.match.referee.dealer.play.deck).keys()
        assert known - hand.public.keys() <= set(hand.held[party.seat])


def test_the_slot_that_a_seat_lays_says_nothing_of_its_other_hidden_cards():
    """Of two alike hidden cards that were in a hand together, either is laid first as often."""
    orders = Counter()
    for seed in range(6):
        box = Sandbox("five-elements", 2, hands=2, seed=seed)
        box.run()
        said = [
            Entry.read(s).message
            for s in box._parties[0].match.transcript()
            if isinstance(s, Signed)
        ]
        laid = defaultdict(list)
        for message in said:
            if message.body.kind == "commit":
                laid.clear()
            elif isinstance(message.body, Moved):
                cards = box.game.move(message.body.move).cards
                for face, slot in zip(cards, message.body.slots, strict=True):
                    if slot // 8 == message.seat:  # of its opening eight
                        orders.update(earlier > slot for earlier in laid[message.seat, face])
                        laid[message.seat, face].append(slot)
    pairs = orders.total()
    assert pairs > 80
    assert abs(orders[True] - pairs / 2) < 2 * pairs**0.5  # four standard deviations
