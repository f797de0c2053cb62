"""vectors.json pins every format. Records depend on it, so its entries must never change."""

import json
from pathlib import Path

import pytest

from paizhuo.p2p.crypto import box, hashing, keys, shares, shuffle
from paizhuo.p2p.crypto.group import Point
from support import crypto_reference as ref
from support.crypto import refused

VECTORS = json.loads(Path(__file__).with_name("vectors.json").read_text(encoding="utf-8"))
unhex = bytes.fromhex
SEED = unhex(VECTORS["seed"])
CTX = hashing.Context(**VECTORS["context"] | {"table": unhex(VECTORS["context"]["table"])})
SECRET = int(VECTORS["key"]["secret"], 16)
KEY = unhex(VECTORS["key"]["public"])
POINT = Point.decode(KEY)


def each(name):
    return pytest.mark.parametrize("case", VECTORS[name], ids=lambda case: case["name"])


@pytest.mark.parametrize("code", [hashing, ref], ids=["paizhuo", "reference"])
def test_hashes_and_secrets(code):
    for case in VECTORS["hashes"]:
        assert code.h(*case["items"]).hex() == case["h"]
        assert code.hs(*case["items"]) == int(case["hs"], 16)
    for case in VECTORS["secrets"]:
        arguments = SEED, unhex(case["t"]), case["name"], case["index"]
        assert code.secret(*arguments) == int(case["secret"], 16)
        assert code.secret_bytes(*arguments).hex() == case["secret_bytes"]


def test_hashed_points():
    for name, point in VECTORS["faces"].items():
        assert bytes(hashing.face_point(name)) == ref.point("face", name) == unhex(point)
    for i, point in VECTORS["generators"].items():
        assert bytes(hashing.generator(int(i))) == ref.point("generator", int(i)) == unhex(point)


def test_key():
    data = unhex(VECTORS["key"]["data"])
    assert keys.key_secret(SEED, CTX) == ref.key_secret(SEED, CTX) == SECRET
    assert keys.prove_key(SEED, CTX, SECRET) == ref.prove_key(SEED, CTX, SECRET, KEY) == data
    assert keys.verify_key(CTX, data) == POINT
    assert ref.check_key(CTX, data) == []


@each("shares")
def test_shares(case):
    bases, data = [unhex(base) for base in case["bases"]], unhex(case["data"])
    points, expected = list(map(Point.decode, bases)), [ref.mul(SECRET, base) for base in bases]
    assert shares.prove_shares(SEED, CTX, SECRET, POINT, points) == data
    assert list(map(bytes, shares.verify_shares(CTX, POINT, points, data))) == expected
    assert ref.prove_shares(SEED, CTX, SECRET, KEY, bases, expected) == data
    assert ref.check_shares(CTX, KEY, bases, data) == []


@each("shuffles")
def test_shuffle(case):
    output, proof = unhex(case["output"]), unhex(case["proof"])
    pile = shuffle.public_pile(case["faces"], POINT)
    mixed = shuffle.mix(SEED, CTX, POINT, pile)
    assert shuffle.encode_cards(pile).hex() == case["input"]
    assert [i + 1 for i in mixed.order] == case["pi"]
    assert shuffle.encode_cards(mixed.cards) == output
    assert shuffle.prove_shuffle(SEED, CTX, POINT, pile, mixed) == proof
    assert shuffle.verify_shuffle(CTX, POINT, pile, output, proof) == mixed.cards

    pile = ref.public_pile(case["faces"], KEY)
    assert ref.prove_shuffle(SEED, CTX, KEY, pile, *ref.mix(SEED, CTX, KEY, pile)) == proof
    assert ref.check_shuffle(CTX, KEY, pile, output, proof) == []


def test_box():
    secret, key, plain, sealed = (
        unhex(VECTORS["box"][k]) for k in ["secret", "key", "plain", "box"]
    )
    assert box.box_secret(SEED, CTX) == ref.box_secret(SEED, CTX) == secret
    assert box.box_key(secret) == ref.x25519(secret) == key
    assert box.seal(SEED, CTX, key, plain) == ref.seal(SEED, CTX, key, plain) == sealed
    assert box.unseal(secret, CTX, sealed) == plain


@each("invalid_keys")
def test_invalid_key(case):
    with refused(case["check"]):
        keys.verify_key(CTX, unhex(case["data"]))
    assert ref.check_key(CTX, unhex(case["data"])) == [case["check"]]


@each("invalid_shares")
def test_invalid_shares(case):
    bases, data = [unhex(base) for base in case["bases"]], unhex(case["data"])
    with refused(case["check"]):
        shares.verify_shares(CTX, POINT, list(map(Point.decode, bases)), data)
    assert ref.check_shares(CTX, KEY, bases, data) == [case["check"]]


@each("invalid_shuffles")
def test_invalid_shuffle(case):
    sent = unhex(case["output"]), unhex(case["proof"])
    with refused(case["check"]):
        shuffle.verify_shuffle(CTX, POINT, shuffle.public_pile(case["faces"], POINT), *sent)
    assert (
        ref.check_shuffle(CTX, KEY, ref.public_pile(case["faces"], KEY), *sent)[0] == case["check"]
    )


@each("invalid_boxes")
def test_invalid_box(case):
    with refused(case["check"]):
        box.unseal(unhex(case["secret"]), CTX, unhex(case["box"]))
