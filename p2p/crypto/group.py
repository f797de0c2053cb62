"""The group secp256k1, written additively.

libsecp256k1 has no value for the identity and refuses a zero scalar. A cheat can cause either,
so both are handled here and are ordinary values to every caller.
"""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias, final

from paizhuo.p2p.crypto.errors import Invalid
from paizhuo.p2p.crypto.primitives import backend

Q = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141
POINT_SIZE = 33
SCALAR_SIZE = 32

Term: TypeAlias = tuple[int, "Point"]


@final
class Point:
    """An immutable group element. Get one from `decode` or by arithmetic.

    `bytes(point)` is the compressed SEC 1 encoding. The identity has none, and gives 33 zero
    bytes: they can be hashed, but `decode` refuses them.
    """

    __slots__ = ("_encoded", "_parsed")

    def __init__(self, parsed: backend.Parsed | None, encoded: bytes | None = None) -> None:
        self._parsed = parsed
        self._encoded = encoded

    @staticmethod
    def decode(data: bytes) -> "Point":
        """Read a compressed point, or raise `Invalid`. Each point has exactly one encoding."""
        data = bytes(data)
        if len(data) != POINT_SIZE or (parsed := backend.parse(data)) is None:
            raise Invalid("encoding")
        return Point(parsed, data)

    def __bytes__(self) -> bytes:
        if self._encoded is None:
            parsed = self._parsed
            self._encoded = bytes(POINT_SIZE) if parsed is None else backend.serialize(parsed)
        return self._encoded

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Point):
            return NotImplemented
        return bytes(self) == bytes(other)

    def __hash__(self) -> int:
        return hash(bytes(self))

    def __add__(self, other: "Point") -> "Point":
        return total((self, other))

    def __neg__(self) -> "Point":
        return self if self._parsed is None else Point(backend.negate(self._parsed))

    def __sub__(self, other: "Point") -> "Point":
        return self + -other

    def __reduce__(self) -> str | tuple[Callable[..., Any], tuple[bytes]]:
        # C memory can be neither pickled nor deep-copied.
        return "IDENTITY" if self._parsed is None else (Point.decode, (bytes(self),))

    def __repr__(self) -> str:
        # No coordinates: a share or a face identifies a card, and reprs end up in logs.
        return "<Point: identity>" if self._parsed is None else "<Point>"


IDENTITY = Point(None)
G = Point.decode(
    bytes.fromhex("0279BE667EF9DCBBAC55A06295CE870B07029BFCDB2DCE28D959F2815B16F81798")
)


def encode_scalar(k: int) -> bytes:
    """`k` mod Q, big-endian."""
    return (k % Q).to_bytes(SCALAR_SIZE)


def _point(parsed: backend.Parsed | None) -> Point:
    return IDENTITY if parsed is None else Point(parsed)


def _operands(terms: Iterable[Term]) -> list[tuple[bytes, backend.Parsed]]:
    """The terms as the backend takes them, without those that are the identity."""
    return [
        (scalar.to_bytes(SCALAR_SIZE), point._parsed)
        for k, point in terms
        if (scalar := k % Q) and point._parsed is not None
    ]


def total(points: Iterable[Point]) -> Point:
    """The sum. Much faster than repeated `+`, which pays for a field inversion each time."""
    return _point(backend.add([point._parsed for point in points if point._parsed is not None]))


def mul_secret(k: int, point: Point) -> Point:
    """k·point, by libsecp256k1's constant-time routines unless the result is the identity."""
    if point is G and k % Q:
        return Point(backend.multiply_generator(encode_scalar(k)))
    return _point(backend.sum_secret(_operands([(k, point)])))


def dot_secret(scalars: Iterable[int], points: Iterable[Point]) -> Point:
    """Σ k_i·P_i for secret scalars."""
    terms = list(zip(scalars, points, strict=True))
    on_g = mul_secret(sum(k for k, point in terms if point is G), G)
    return on_g + _point(backend.sum_secret(_operands(term for term in terms if term[1] is not G)))


def evaluate(terms: Iterable[Term]) -> Point:
    """Σ k·P for public scalars: the time taken depends on them.

    Terms that name the same `Point` object cost one multiplication between them.
    """
    collected: dict[int, Term] = {}
    for k, point in terms:
        earlier = collected.get(id(point))
        collected[id(point)] = k + earlier[0] if earlier else k, point
    return _point(backend.sum_public(_operands(collected.values())))


def mul(k: int, point: Point) -> Point:
    """k·point for a public k."""
    return evaluate([(k, point)])
