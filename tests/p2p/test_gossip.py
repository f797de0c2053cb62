"""What is passed on: little in a full mesh, and yet all that anyone needs."""

from collections import Counter

import pytest

from paizhuo.p2p.core.signing import Signed
from paizhuo.p2p.mesh import frames
from paizhuo.p2p.mesh.peer import NUDGE_SECONDS
from paizhuo.p2p.mesh.session import MatchSession
from support.world import World, at_step, over, referee


@pytest.fixture
def world():
    return World()


def test_a_full_mesh_carries_each_message_once_to_each_peer(world):
    host = world.host(seats=4, hands=4)
    guests = world.seat(host, "Bo", "Cy", "Di")
    world.run(at_step(host, "commit", hand=3))
    world.traffic.clear()
    world.run(at_step(host, "commit", hand=4))
    sent = list(map(frames.read_frame, world.traffic))
    assert set(Counter(frame for frame in sent if isinstance(frame, Signed)).values()) == {3}
    assert not any(isinstance(frame, frames.Have) for frame in sent)
    world.run(over(host, *guests))


def test_a_message_kept_from_one_peer_reaches_it_without_its_asking(world):
    class Snubs(MatchSession):
        def speak(self, turn, choice):
            self.links.broadcast(self.sign(turn.me.seat, turn.body_for(choice)), but=host.key)

    host = world.host(hands=2)
    world.seat(host, "Bo")
    world.seat(host, "Eve", make_session=Snubs)
    world.run(at_step(host, "commit", hand=2))
    world.run(at_step(host, "shuffle", hand=2), seconds=NUDGE_SECONDS)


@pytest.mark.parametrize("kind", ["commit", "end"])
def test_two_faces_meet_though_each_peer_has_its_own_link(world, kind):
    class TwoFaced(MatchSession):
        def speak(self, turn, choice):
            if (turn.kind, turn.step.at.hand) != (kind, 3):
                return super().speak(turn, choice)
            one = self.sign(turn.me.seat, turn.body_for(choice))
            other = f"{one.payload} "
            self.links.send(host.key, one)
            self.links.send(guest.key, Signed(other, self.signer.sign("message", other)))
            return None

    host = world.host(hands=3)
    (guest,) = world.seat(host, "Bo")
    world.seat(host, "Eve", make_session=TwoFaced)
    world.run(at_step(host, kind, hand=3))
    world.run(lambda: referee(host).conviction and referee(guest).conviction, seconds=1)
    assert host.status.cheater == guest.status.cheater == 2
