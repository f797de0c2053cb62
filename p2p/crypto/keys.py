"""A seat's part of the table key, with a Schnorr proof that the seat knows its logarithm.

Without the proof, the last seat to speak could cancel the others' parts and own the table key.
"""

from paizhuo.p2p.crypto.equations import require
from paizhuo.p2p.crypto.group import G, Point, mul_secret
from paizhuo.p2p.crypto.hashing import Context, h, hs, secret
from paizhuo.p2p.crypto.wire import pack, unpack


def key_secret(seed: bytes, ctx: Context) -> int:
    """The seat's secret key for a hand. `ctx` is that of the step in which it is published."""
    return secret(seed, h("key-secret", ctx), "k")


def prove_key(seed: bytes, ctx: Context, k: int, public: Point | None = None) -> bytes:
    """The key `public`, by default k·G, and a proof that holds only if it is k·G."""
    if public is None:
        public = mul_secret(k, G)
    t = h("key", ctx, public)
    w = secret(seed, t, "w")
    on_g = mul_secret(w, G)
    return pack([public, on_g], [w + hs(t, "e", on_g) * k])


def verify_key(ctx: Context, data: bytes) -> Point:
    """Return the proved key, or raise `Invalid`."""
    (public, on_g), (s,) = unpack(data, 2, 1)
    e = hs(h("key", ctx, public), "e", on_g)
    require({"K1": [(1, on_g), (e, public), (-s, G)]})
    return public
