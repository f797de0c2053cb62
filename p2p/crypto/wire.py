"""The layout of every proof: some points, then some scalars, with no framing."""

from collections.abc import Iterable

from paizhuo.p2p.crypto.errors import Invalid
from paizhuo.p2p.crypto.group import POINT_SIZE, SCALAR_SIZE, Point, Q, encode_scalar


def pack(points: Iterable[Point], scalars: Iterable[int] = ()) -> bytes:
    """Encode the points, then the scalars mod Q."""
    return b"".join([*map(bytes, points), *map(encode_scalar, scalars)])


def unpack(data: bytes, points: int, scalars: int = 0) -> tuple[list[Point], list[int]]:
    """Read exactly so many points and scalars, or raise `Invalid`.

    The counts come from the reader's own state, so a peer cannot choose how much work this is.
    """
    middle = points * POINT_SIZE
    if len(data) != middle + scalars * SCALAR_SIZE:
        raise Invalid("encoding")
    numbers = [
        int.from_bytes(data[at : at + SCALAR_SIZE]) for at in range(middle, len(data), SCALAR_SIZE)
    ]
    if not all(0 < k < Q for k in numbers):
        raise Invalid("encoding")
    decoded = [Point.decode(data[at : at + POINT_SIZE]) for at in range(0, middle, POINT_SIZE)]
    return decoded, numbers
