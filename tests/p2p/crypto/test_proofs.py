"""Honest proofs verify, in their own context only, and nothing else does."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paizhuo.p2p.crypto.group import IDENTITY, G, Q, mul, total
from paizhuo.p2p.crypto.hashing import face_point
from paizhuo.p2p.crypto.keys import key_secret, prove_key, verify_key
from paizhuo.p2p.crypto.primitives import native
from paizhuo.p2p.crypto.shares import prove_shares, verify_shares
from paizhuo.p2p.crypto.shuffle import (
    Mix,
    encode_cards,
    mix,
    permutation,
    prove_shuffle,
    public_pile,
    verify_shuffle,
)
from support.crypto import CTX, KEY, OTHER_CONTEXTS, SECRET, SEED, refused

PILE = public_pile("abb", KEY)
MIXED = mix(SEED, CTX, KEY, PILE)
OUTPUT = encode_cards(MIXED.cards)
PROOF = prove_shuffle(SEED, CTX, KEY, PILE, MIXED)
BASES = [first for first, _ in MIXED.cards]
SHARES = prove_shares(SEED, CTX, SECRET, KEY, BASES)
V = ["V1", "V2", "V3", "V4", "V5"]

# Each message: its verifier, its honest bytes, how many points it starts with, and its checks.
MESSAGES = {
    "key": (verify_key, prove_key(SEED, CTX, SECRET), 2, ["K1"]),
    "shares": (lambda ctx, data: verify_shares(ctx, KEY, BASES, data), SHARES, 5, ["S1", "S2"]),
    "output": (lambda ctx, data: verify_shuffle(ctx, KEY, PILE, data, PROOF), OUTPUT, 6, V),
    "proof": (lambda ctx, data: verify_shuffle(ctx, KEY, PILE, OUTPUT, data), PROOF, 8, V),
}
messages = pytest.mark.parametrize(
    ("verify", "honest", "points", "checks"), MESSAGES.values(), ids=MESSAGES
)


def shuffled(seed, ctx, key, cards):
    mixed = mix(seed, ctx, key, cards)
    proof = prove_shuffle(seed, ctx, key, cards, mixed)
    assert len(proof) == 8 * 33 + (3 * len(cards) + 2) * 32
    assert verify_shuffle(ctx, key, cards, encode_cards(mixed.cards), proof) == mixed.cards
    return mixed


def put(data, at, part):
    return data[:at] + part + data[at + len(part) :]


@pytest.mark.parametrize("n", [2, 3, 4, 112])
def test_three_seats_shuffle_and_open_a_pile(n):
    seats = [(bytes([seat]) * 32, CTX._replace(seat=seat)) for seat in range(3)]
    keys = [verify_key(ctx, prove_key(seed, ctx, key_secret(seed, ctx))) for seed, ctx in seats]
    faces = [str(i % 28) for i in range(n)]
    pile = public_pile(faces, total(keys))
    for seed, ctx in seats:
        mixed = shuffled(seed, ctx, total(keys), pile)
        assert mixed.order == permutation(seed, ctx, total(keys), pile)
        assert sorted(mixed.order) == list(range(n))
        pile, faces = mixed.cards, [faces[i] for i in mixed.order]
    assert len({half for card in pile for half in card}) == 2 * n

    bases, hidden = zip(*pile, strict=True)
    points = [face_point(face) for face in faces]
    for (seed, ctx), key in zip(seats, keys, strict=True):
        assert set(hidden).isdisjoint(points)
        data = prove_shares(seed, ctx, key_secret(seed, ctx), key, bases)
        shares = verify_shares(ctx, key, bases, data)
        hidden = [rest - share for rest, share in zip(hidden, shares, strict=True)]
    assert hidden == points


def test_every_order_is_equally_likely():
    pile = public_pile("abcd", KEY)
    counts = Counter(tuple(permutation(i.to_bytes(32), CTX, KEY, pile)) for i in range(2400))
    assert len(counts) == 24
    # Chi-squared with 23 degrees of freedom exceeds 49.7 once in a thousand.
    assert sum((count - 100) ** 2 / 100 for count in counts.values()) < 49.7


def test_a_seed_never_repeats_a_secret_in_another_place():
    contexts = [CTX, *OTHER_CONTEXTS]
    assert len({key_secret(SEED, ctx) for ctx in contexts}) == 5
    mixes = [mix(SEED, ctx, KEY, PILE) for ctx in contexts]
    mixes += [mix(SEED, CTX, G, PILE), mix(SEED, CTX, KEY, PILE[::-1])]
    assert len({blind for mixed in mixes for blind in mixed.blinds}) == 3 * 7


def test_two_statements_in_one_step_never_share_a_nonce():
    # Two responses to one nonce would give away the key.
    proofs = [prove_shares(SEED, CTX, SECRET, KEY, [base]) for base in BASES]
    proofs += [prove_key(SEED, CTX, SECRET), prove_key(SEED, CTX, SECRET, G)]
    assert len({proof[33:66] for proof in proofs}) == 5


def test_a_shuffle_makes_the_same_constant_time_calls_whatever_its_order(monkeypatch):
    pile, lib, runs = public_pile("abcdefg", KEY), native.lib, {}
    shuffled(SEED, CTX, KEY, pile)  # The generators are found once.

    class Watched:
        def __getattr__(self, name):
            def call(*arguments):
                calls.append((name, [len(each) for each in arguments if type(each) is list]))
                return getattr(lib, name)(*arguments)

            return call if name.startswith("secp256k1_") else getattr(lib, name)

    monkeypatch.setattr(native, "lib", Watched())
    for seed in (b"a" * 32, b"b" * 32, b"c" * 32):
        calls = []
        mixed = mix(seed, CTX, KEY, pile)
        prove_shuffle(seed, CTX, KEY, pile, mixed)
        runs[tuple(mixed.order)] = calls
    first, second, third = runs.values()
    assert first == second == third
    made = Counter(name.removeprefix("secp256k1_") for name, _ in first)
    assert made["ecdh"] + made["ec_pubkey_create"] == 2 * 7 + (7 * 7 + 6)
    assert made["ec_pubkey_tweak_mul"] == 0


def test_a_mix_shows_no_secret():
    assert repr(MIXED) == repr(Mix([], [], MIXED.cards))


@pytest.mark.parametrize("n", [0, 1])
def test_fewer_than_two_cards_have_no_shuffle(n):
    mixed = mix(SEED, CTX, KEY, PILE[:n])
    with pytest.raises(ValueError, match="fewer than two"):
        prove_shuffle(SEED, CTX, KEY, PILE[:n], mixed)
    with refused("encoding"):
        verify_shuffle(CTX, KEY, PILE[:n], OUTPUT[: 66 * n], PROOF[: 8 * 33 + (3 * n + 2) * 32])


def test_no_bases_means_no_bytes():
    assert prove_shares(SEED, CTX, SECRET, KEY, []) == b""
    assert verify_shares(CTX, KEY, [], b"") == []
    with refused("encoding"):
        verify_shares(CTX, KEY, [], SHARES[-98:])


@pytest.mark.parametrize("key", [KEY, IDENTITY, G, -face_point("a")])
def test_the_identity_is_legal_in_a_statement(key):
    pile = [*public_pile("aa", key), (IDENTITY, G), (-G, -G)]
    assert len(shuffled(SEED, CTX, key, pile).cards) == 4
    with refused(*V):
        verify_shuffle(CTX, key, [(IDENTITY, IDENTITY)] * 3, OUTPUT, PROOF)


def test_bases_may_repeat_and_cancel():
    bases = [G, G, -G, KEY]
    data = prove_shares(SEED, CTX, SECRET, KEY, bases)
    assert verify_shares(CTX, KEY, bases, data) == [KEY, KEY, -KEY, mul(SECRET, KEY)]


def test_the_identity_has_no_share_and_is_no_key():
    with pytest.raises(ValueError, match="identity"):
        prove_shares(SEED, CTX, SECRET, KEY, [G, IDENTITY])
    with refused("S1"):
        verify_shares(CTX, IDENTITY, [IDENTITY] * 3, SHARES)
    with refused("encoding"):
        verify_key(CTX, prove_key(SEED, CTX, 0))


def test_a_proof_holds_for_its_own_statement_only():
    for key, pile in [(KEY + G, PILE), (KEY, PILE[::-1]), (KEY, public_pile("abc", KEY))]:
        with refused(*V):
            verify_shuffle(CTX, key, pile, OUTPUT, PROOF)
    for key, bases in [(KEY + G, BASES), (KEY, BASES[::-1])]:
        with refused("S1"):
            verify_shares(CTX, key, bases, SHARES)


@messages
def test_a_proof_holds_in_its_own_context_only(verify, honest, points, checks):
    assert verify(CTX, honest)
    for ctx in OTHER_CONTEXTS:
        with refused(*checks):
            verify(ctx, honest)


@messages
def test_every_field_is_checked(verify, honest, points, checks):
    for at in range(0, 33 * points, 33):
        for part in [bytes(G), bytes([honest[at] ^ 1])]:
            with refused(*checks):
                verify(CTX, put(honest, at, part))
    for at in range(33 * points, len(honest), 32):
        for k in [1, Q - 1]:
            with refused(*checks):
                verify(CTX, put(honest, at, k.to_bytes(32)))


@messages
def test_every_field_has_one_encoding(verify, honest, points, checks):
    bad = [b"", honest[:-1], honest[:-32], honest + b"\x01", honest + honest[-32:]]
    for part in [bytes(IDENTITY), b"\x04", b"\x02" + (5).to_bytes(32), b"\x02" + b"\xff" * 32]:
        bad += [put(honest, at, part) for at in range(0, 33 * points, 33)]
    for k in [0, Q, 2**256 - 1]:
        bad += [put(honest, at, k.to_bytes(32)) for at in range(33 * points, len(honest), 32)]
    for data in bad:
        with refused("encoding"):
            verify(CTX, data)


@messages
@settings(max_examples=60)
@given(data=st.data())
def test_any_other_bytes_are_invalid(verify, honest, points, checks, data):
    # Random bytes seldom decode, so some are built of small multiples of G, which do, and cancel.
    count = (len(honest) - 33 * points) // 32
    point = st.sampled_from([bytes(mul(k, G)) for k in (-2, -1, 1, 2)])
    scalar = st.sampled_from([k.to_bytes(32) for k in (1, 2, Q - 2, Q - 1)])
    changed = st.builds(put, st.just(honest), st.integers(0, len(honest)), st.binary(min_size=1))
    decodable = st.tuples(*[point] * points, *[scalar] * count).map(b"".join)
    forged = data.draw((st.binary() | changed | decodable).filter(honest.__ne__))
    with refused("encoding", *checks):
        verify(CTX, forged)


def test_threads_can_share_points():
    pile = public_pile("abcdefgh", KEY)
    seeds = [bytes([i]) * 32 for i in range(8)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda seed: shuffled(seed, CTX, KEY, pile), seeds))
    assert results == [mix(seed, CTX, KEY, pile) for seed in seeds]
