import copy
import pickle

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from hypothesis import example, given, settings
from hypothesis import strategies as st

from paizhuo.p2p.crypto.errors import Invalid
from paizhuo.p2p.crypto.group import (
    IDENTITY,
    G,
    Point,
    Q,
    dot_secret,
    evaluate,
    mul,
    mul_secret,
    total,
)
from support import crypto_reference as reference
from support.crypto import KEY, refused

CURVE = ec.SECP256K1()
scalars = st.integers(1, Q - 1) | st.binary(min_size=31, max_size=31).map(
    lambda data: Q - 1 - int.from_bytes(data)
)
both = pytest.mark.parametrize("multiply", [mul, mul_secret])


def openssl(k, form=PublicFormat.CompressedPoint):
    return ec.derive_private_key(k % Q, CURVE).public_key().public_bytes(Encoding.X962, form)


@settings(max_examples=25)
@given(scalars, scalars)
@example(1, 1)
@example(Q - 1, 1)
def test_arithmetic_agrees_with_cryptography(a, b):
    one, other = Point.decode(openssl(a)), Point.decode(openssl(b))
    assert bytes(mul(a, G)) == bytes(mul_secret(a, G)) == openssl(a)
    assert bytes(mul(b, one)) == bytes(mul_secret(b, one)) == openssl(a * b)
    assert bytes(-one) == openssl(-a)
    for result, k in [(one + other, a + b), (one - other, a - b)]:
        assert bytes(result) == (openssl(k) if k % Q else bytes(33))


@given(st.sampled_from([2, 3]), st.binary(min_size=32, max_size=32))
def test_decoding_agrees_with_cryptography(tag, x):
    data = bytes([tag]) + x
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(CURVE, data)
    except ValueError:
        with refused("encoding"):
            Point.decode(data)
    else:
        assert bytes(Point.decode(data) + IDENTITY) == data


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"\x00",
        bytes(IDENTITY),
        bytes(G)[:-1],
        bytes(G) + b"\x00",
        b"\x04" + bytes(G)[1:],
        openssl(1, PublicFormat.UncompressedPoint),
        b"\x02" + (5).to_bytes(32),
        b"\x02" + (reference.P + 1).to_bytes(32),  # x = 1 is on the curve.
    ],
    ids=bytes.hex,
)
def test_only_compressed_points_on_the_curve_decode(data):
    with refused("encoding"):
        Point.decode(data)


@both
@pytest.mark.parametrize("point", [G, KEY])
def test_scalars_are_taken_mod_q(multiply, point):
    assert multiply(0, point) == multiply(Q, point) == multiply(-Q, point) == IDENTITY
    assert multiply(-1, point) == -point
    assert multiply(Q**2 + 2, point) == point + point


@both
def test_the_identity_is_an_ordinary_value(multiply):
    assert multiply(7, IDENTITY) == -IDENTITY == IDENTITY + IDENTITY == KEY - KEY == IDENTITY
    assert KEY + IDENTITY == KEY - IDENTITY == KEY != IDENTITY
    assert IDENTITY - KEY == -KEY
    assert total([]) == IDENTITY
    assert total([KEY, -KEY, IDENTITY, G]) == G


@settings(max_examples=50)
@given(st.lists(st.tuples(st.integers(-3, 3), st.integers(-2, 2)), max_size=6))
def test_sums_survive_repeats_and_cancellation(pairs):
    points = {log: mul(log, G) for log in range(-2, 3)}
    terms = [(k, points[log]) for k, log in pairs]
    expected = reference.mul(sum(k * log for k, log in pairs), reference.G)
    assert bytes(evaluate(terms)) == expected
    assert bytes(dot_secret([k for k, _ in terms], [point for _, point in terms])) == expected


def test_operands_are_never_overwritten():
    point = Point.decode(bytes(KEY))
    results = [-point, mul(2, point), mul_secret(3, point), point + point + point + point]
    assert len(set(results)) == 4
    # The addition reads the parsed point, where `bytes` alone would read a cache.
    assert bytes(point + IDENTITY) == bytes(KEY)


def test_equal_points_are_one_dictionary_key():
    assert {G + G: "two"}[mul(2, G)] == "two"
    assert bytes(G) != G


@pytest.mark.parametrize("point", [KEY, IDENTITY])
def test_points_can_be_copied_and_pickled(point):
    assert copy.deepcopy(point) + G == pickle.loads(pickle.dumps(point)) + G == point + G


def test_an_error_keeps_its_check_between_processes():
    assert pickle.loads(pickle.dumps(Invalid("V2"))).check == "V2"
