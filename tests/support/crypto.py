"""One seat's fixed inputs, for the tests of the proofs."""

from contextlib import contextmanager

import pytest

from paizhuo.p2p.crypto.errors import Invalid
from paizhuo.p2p.crypto.group import G, mul
from paizhuo.p2p.crypto.hashing import Context
from paizhuo.p2p.crypto.keys import key_secret

SEED = bytes(range(32))
CTX = Context(b"table", 1, 2, 3)
OTHER_CONTEXTS = [
    CTX._replace(table=b"other"),
    CTX._replace(hand=2),
    CTX._replace(step=3),
    CTX._replace(seat=4),
]
SECRET = key_secret(SEED, CTX)
KEY = mul(SECRET, G)


@contextmanager
def refused(*checks):
    """The block must raise `Invalid`, for one of these checks."""
    with pytest.raises(Invalid) as caught:
        yield
    assert caught.value.check in checks
