"""Decryption shares D_i = k·A_i, with one Chaum-Pedersen proof for any number of them."""

from collections.abc import Mapping, Sequence

from paizhuo.p2p.crypto.equations import require, times
from paizhuo.p2p.crypto.errors import Invalid
from paizhuo.p2p.crypto.group import IDENTITY, G, Point, evaluate, mul_secret, total
from paizhuo.p2p.crypto.hashing import Context, h, hs, secret
from paizhuo.p2p.crypto.wire import pack, unpack


def _statement(
    ctx: Context, key: Point, bases: Sequence[Point], shares: list[Point]
) -> tuple[bytes, list[int]]:
    """The statement's hash, and from it weights that keep errors in two shares from cancelling."""
    t = h("shares", ctx, key, list(bases), shares)
    return t, [hs(t, "u", i) for i in range(1, len(bases) + 1)]


def prove_shares(seed: bytes, ctx: Context, k: int, key: Point, bases: Sequence[Point]) -> bytes:
    """The shares for the cards whose first halves are `bases`, and their proof. `key` is k·G."""
    if not bases:
        return b""
    if IDENTITY in bases:
        # Its share has no encoding, and sending a bad one would convict this seat.
        raise ValueError("the first half of a card cannot be the identity")
    shares = [mul_secret(k, base) for base in bases]
    t, u = _statement(ctx, key, bases, shares)
    w = secret(seed, t, "w")
    on_g, on_bases = mul_secret(w, G), mul_secret(w, evaluate(zip(u, bases, strict=True)))
    return pack([*shares, on_g, on_bases], [w + hs(t, "e", on_g, on_bases) * k])


def verify_shares(ctx: Context, key: Point, bases: Sequence[Point], data: bytes) -> list[Point]:
    """Return one proved share for each base, or raise `Invalid`.

    `key` and `bases` must come from the agreed state, never from the message.
    """
    if not bases:
        if data:
            raise Invalid("encoding")
        return []
    (*shares, on_g, on_bases), (s,) = unpack(data, len(bases) + 2, 1)
    t, u = _statement(ctx, key, bases, shares)
    e = hs(t, "e", on_g, on_bases)
    require(
        {
            "S1": [(1, on_g), (e, key), (-s, G)],
            "S2": [(1, on_bases), *times(e, u, shares), *times(-s, u, bases)],
        }
    )
    return shares


def unlock(hidden: Point, shares: Sequence[Point]) -> Point:
    """The second half of a card, without the locks that these shares take off."""
    return hidden - total(shares)


def read_face(faces: Mapping[Point, str], hidden: Point, last_share: Point | None) -> str:
    """The face whose point a card hides under one lock or none. Raises `Invalid` for no face."""
    face = faces.get(hidden if last_share is None else hidden - last_share)
    if face is None:
        raise Invalid("face")
    return face
