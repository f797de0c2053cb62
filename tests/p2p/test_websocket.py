"""The phones' link, with no sockets: against another Noise, and against bad input."""

import os

import pytest
from hypothesis import given
from hypothesis import strategies as st
from noise.connection import NoiseConnection

from paizhuo.p2p import limits
from paizhuo.p2p.core.signing import Signer
from paizhuo.p2p.crypto import noise, primitives
from paizhuo.p2p.mesh import connection
from paizhuo.p2p.mesh.connection import Connections
from paizhuo.p2p.mesh.websocket import SecureConnection, address_in, link_url


class End:
    """A link's wire, clock and listener."""

    def __init__(self, dialled=None):
        self.signer = Signer(os.urandom(32))
        self.time = self.waiting = 0
        self.sent, self.frames, self.news = [], [], []
        self.open = self.reading = self.prompt = True
        self.key = None
        self.group = Connections(self._post, lambda job, *args: job(*args), lambda: self.time)
        self.link = SecureConnection(self.group, self, dialled, self.signer)

    def _post(self, news):
        news(self) if self.prompt else self.news.append(news)

    def connected(self, link):
        self.key = link.key

    def received(self, link, data):
        self.frames.append(data)

    def backlog(self):
        return self.waiting

    def write(self, data):
        self.sent.append(data)

    def abort(self):
        self.open = False

    def pause(self):
        self.reading = False

    def resume(self):
        self.reading = True

    def take(self):
        sent, self.sent = self.sent, []
        return sent

    def hear(self, messages):
        for message in messages:
            self.link.message_received(message)


def pair(admit=True):
    caller, answerer = End("ws://127.0.0.1:1/link/42"), End()
    caller.link.start()
    answerer.hear(caller.take())
    caller.hear(answerer.take())
    answerer.hear(caller.take())
    assert (caller.key, answerer.key) == (answerer.signer.key, caller.signer.key)
    if admit:
        caller.link.admit()
        answerer.link.admit()
    return caller, answerer


def shake_hands_with_another_noise(ours):
    """Returns the other implementation, and the message in which we prove our key."""
    theirs = NoiseConnection.from_name(b"Noise_NN_25519_ChaChaPoly_SHA256")
    theirs.set_as_responder() if ours.link.dialled else theirs.set_as_initiator()
    theirs.set_prologue(b"paizhuo link 1")
    theirs.start_handshake()
    if ours.link.dialled:
        ours.link.start()
        theirs.read_message(*ours.take())
        ours.hear([bytes(theirs.write_message())])
    else:
        ours.hear([bytes(theirs.write_message())])
        theirs.read_message(ours.sent.pop(0))
    return theirs, theirs.decrypt(*ours.take())


def claim(side, theirs):
    return f"paizhuo/1 link\n{side} {theirs.get_handshake_hash().hex()}".encode()


@pytest.mark.parametrize("sides", [("caller", "answerer"), ("answerer", "caller")])
def test_a_link_works_with_another_noise_as_the_docs_describe(sides):
    ours = End("ws://127.0.0.1:1/link/42" if sides[0] == "caller" else None)
    theirs, proof = shake_hands_with_another_noise(ours)
    assert proof[:32] == ours.signer.key
    primitives.verify(proof[:32], claim(sides[0], theirs), proof[32:])
    key = primitives.SigningKey(os.urandom(32))
    ours.hear([theirs.encrypt(key.public + key.sign(claim(sides[1], theirs)))])
    assert ours.key == key.public

    ours.link.admit()
    frame = os.urandom(limits.FRAME)
    stream = len(frame).to_bytes(4, "big") + frame
    ours.link.send(frame)
    assert b"".join(map(theirs.decrypt, ours.take())) == stream
    most = noise.MESSAGE_LIMIT - 16
    ours.hear(theirs.encrypt(stream[i : i + most]) for i in range(0, len(stream), most))
    assert ours.frames == [frame]


def test_a_signature_cannot_be_sent_back_or_passed_on_by_a_machine_in_the_middle():
    caller, answerer = End("ws://127.0.0.1:1/link/42"), End()
    to_caller, callers_proof = shake_hands_with_another_noise(caller)
    to_answerer, _ = shake_hands_with_another_noise(answerer)
    caller.hear([to_caller.encrypt(callers_proof)])
    answerer.hear([to_answerer.encrypt(callers_proof)])
    assert not (caller.key or answerer.key or caller.open or answerer.open)


@pytest.mark.parametrize("order", [(0, 0), (1, 0), (0, 2)])
def test_a_message_that_is_repeated_moved_or_dropped_ends_the_link(order):
    caller, answerer = pair()
    for frame in b"abc":
        caller.link.send(bytes([frame]))
    answerer.hear(caller.sent[i] for i in order)
    assert not answerer.open and answerer.frames == [b"a"] * (order[0] == 0)


@given(st.integers(0, 5), st.integers(0, 999), st.integers(1, 255), st.booleans())
def test_no_damaged_message_is_ever_believed(target, place, change, cut):
    caller, answerer = End("ws://127.0.0.1:1/link/42"), End()
    seen = []

    def carry(source, sink):
        for message in source.take():
            if len(seen) == target:
                at = place % len(message)
                rest = b"" if cut else bytes([message[at] ^ change]) + message[at + 1 :]
                message = message[:at] + rest
            seen.append(message)
            sink.hear([message])

    caller.link.start()
    for source, sink in (caller, answerer), (answerer, caller), (caller, answerer):
        carry(source, sink)
    for source, sink in (caller, answerer), (answerer, caller):
        if source.key and sink.open and source.open:
            source.link.send(b"frame")
            carry(source, sink)
    assert not (caller.open and answerer.open)
    assert caller.frames + answerer.frames == [b"frame"] * (target == 5)


SIZED = st.sampled_from([32, 48, 112]).flatmap(lambda n: st.binary(min_size=n, max_size=n))


@given(st.lists(st.binary() | SIZED, min_size=2), st.booleans())
def test_junk_proves_no_key_and_raises_nothing(messages, calling):
    end = End("ws://127.0.0.1:1/link/42" if calling else None)
    if calling:
        end.link.start()
    end.hear(messages)
    assert not (end.key or end.frames or end.open)


@given(st.lists(st.binary(max_size=40)), st.binary(max_size=12), st.integers(1, 9))
def test_frames_are_the_same_however_their_stream_is_cut_and_whatever_follows(frames, junk, size):
    caller, answerer = pair()
    stream = b"".join(len(frame).to_bytes(4, "big") + frame for frame in frames) + junk
    for start in range(0, len(stream), size):
        caller.link._transmit(stream[start : start + size])
    answerer.hear(caller.take())
    wanted = list(filter(None, frames))
    assert answerer.frames[: len(wanted)] == wanted


@pytest.mark.parametrize(("admit", "limit"), [(False, limits.GREETING), (True, limits.FRAME)])
def test_a_frame_is_limited_before_and_after_admission(admit, limit):
    caller, answerer = pair(admit)
    caller.link.send(bytes(limit))
    caller.link.send(bytes(limit + 1))
    assert max(map(len, caller.sent)) <= noise.MESSAGE_LIMIT
    answerer.hear(caller.take())
    assert answerer.frames == [bytes(limit)] and not answerer.open


def test_pings_keep_a_link_and_silence_or_a_long_greeting_ends_it():
    caller, answerer = pair()
    answerer.time = connection.DEAD_SECONDS
    caller.group.check()
    answerer.hear(caller.take())
    for answerer.time, still_open in (20, True), (25, False):
        answerer.group.check()
        assert answerer.open == still_open and not answerer.frames
    _, stranger = pair(admit=False)
    for stranger.time, still_open in (20, True), (21, False):
        stranger.group.check()
        assert stranger.open == still_open


def test_a_flood_pauses_reading_and_loses_nothing():
    caller, answerer = pair()
    answerer.prompt = False
    frames = [b"%d" % number for number in range(500)]
    for frame in frames:
        caller.link.send(frame)
    answerer.hear(caller.take())
    assert not answerer.reading and len(answerer.news) < 70
    while answerer.news:
        answerer.news.pop(0)(answerer)
    assert answerer.frames == frames and answerer.reading


def test_a_reader_that_falls_too_far_behind_is_dropped():
    caller, _ = pair()
    caller.waiting = limits.BACKLOG
    caller.link.send(b"x")
    assert not caller.open and not caller.sent


@pytest.mark.parametrize(
    "url", ["10.0.0.1:80", "http://10.0.0.1:80/link/42", "ws://10.0.0.1:80/link/../admin"]
)
def test_a_peer_can_point_a_phone_only_at_a_link(url):
    assert address_in(link_url("10.0.0.1:80", bytes(32))) == "10.0.0.1:80"
    assert address_in(url) is None
