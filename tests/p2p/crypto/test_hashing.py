import pytest

from paizhuo.p2p.crypto.group import IDENTITY, G
from paizhuo.p2p.crypto.hashing import face_point, generator, h, secret, secret_bytes
from support import crypto_reference as reference
from support.crypto import SEED


def test_the_boundaries_between_items_are_hashed():
    splits = [("ab", "c"), ("a", "bc"), ("abc",), ("abc", ""), (["ab", "c"],), (["ab"], "c")]
    assert len({h(*items) for items in splits}) == len(splits)


def test_the_identity_can_be_hashed():
    assert h(G - G) == h(IDENTITY) == reference.h(bytes(33))


@pytest.mark.parametrize("item", [None, 1.0, {1}, iter([1])])
def test_an_item_with_no_encoding_is_an_error(item):
    with pytest.raises(TypeError):
        h(item)


@pytest.mark.parametrize("derive", [secret, secret_bytes])
def test_every_argument_changes_a_secret(derive):
    calls = [
        (SEED, b"t", "w", 0),
        (SEED[::-1], b"t", "w", 0),
        (SEED, b"u", "w", 0),
        (SEED, b"t", "x", 0),
        (SEED, b"t", "w", 1),
    ]
    assert len({derive(*call) for call in calls}) == len(calls)


def test_faces_and_generators_are_all_different():
    points = [G, *map(generator, range(1, 113)), *(face_point(str(i)) for i in range(1, 113))]
    assert len(set(points)) == len(points)
