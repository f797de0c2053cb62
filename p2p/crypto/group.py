"""The group secp256k1, written additively. No other module of p2p touches the binding.

libsecp256k1 has no value for the identity and refuses a zero scalar. A cheat can cause either,
so both are handled here and are ordinary values to every caller.

The C functions are called directly: the binding's public wrappers take and return encodings, and
would spend a square root on every operand. Several of those functions overwrite an argument, so
they only ever get a copy. The shared context is never written to, so any thread may call in.
"""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias, final

from btclib_secp256k1 import CData, ffi, lib
from btclib_secp256k1.context import ctx as _context
from btclib_secp256k1.keys import COMPRESSED

from paizhuo.p2p.crypto.errors import Invalid

Q = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141
POINT_SIZE = 33
SCALAR_SIZE = 32

Term: TypeAlias = tuple[int, "Point"]

_PARSED = ffi.typeof("secp256k1_pubkey *")
_PARSED_ARRAY = ffi.typeof("secp256k1_pubkey[]")
_COMPRESSED = ffi.typeof(f"unsigned char[{POINT_SIZE}]")
_UNCOMPRESSED = ffi.typeof("unsigned char[65]")


@final
class Point:
    """An immutable group element. Get one from `decode` or by arithmetic.

    `bytes(point)` is the compressed SEC 1 encoding. The identity has none, and gives 33 zero
    bytes: they can be hashed, but `decode` refuses them.
    """

    __slots__ = ("_encoded", "_parsed")

    def __init__(self, parsed: CData | None, encoded: bytes | None = None) -> None:
        self._parsed = parsed
        self._encoded = encoded

    @staticmethod
    def decode(data: bytes) -> "Point":
        """Read a compressed point, or raise `Invalid`. Each point has exactly one encoding."""
        data = bytes(data)
        parsed = ffi.new(_PARSED)
        if len(data) != POINT_SIZE or not lib.secp256k1_ec_pubkey_parse(
            _context, parsed, data, POINT_SIZE
        ):
            raise Invalid("encoding")
        return Point(parsed, data)

    def __bytes__(self) -> bytes:
        if self._encoded is None:
            out, size = ffi.new(_COMPRESSED), ffi.new("size_t *", POINT_SIZE)
            _done(lib.secp256k1_ec_pubkey_serialize(_context, out, size, self._parsed, COMPRESSED))
            self._encoded = bytes(ffi.buffer(out))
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
        if self._parsed is None:
            return self
        negated = ffi.new(_PARSED, self._parsed[0])
        _done(lib.secp256k1_ec_pubkey_negate(_context, negated))
        return Point(negated)

    def __sub__(self, other: "Point") -> "Point":
        return self + -other

    def __reduce__(self) -> str | tuple[Callable[..., Any], tuple[bytes]]:
        # C memory can be neither pickled nor deep-copied.
        return "IDENTITY" if self._parsed is None else (Point.decode, (bytes(self),))

    def __repr__(self) -> str:
        # No coordinates: a share or a face identifies a card, and reprs end up in logs.
        return "<Point: identity>" if self._parsed is None else "<Point>"


IDENTITY = Point(None, bytes(POINT_SIZE))
G = Point.decode(
    bytes.fromhex("0279BE667EF9DCBBAC55A06295CE870B07029BFCDB2DCE28D959F2815B16F81798")
)


def _done(status: int) -> None:
    if not status:
        raise RuntimeError("libsecp256k1 refused a valid operand")


def encode_scalar(k: int) -> bytes:
    """`k` mod Q, big-endian."""
    return (k % Q).to_bytes(SCALAR_SIZE)


def _sum(terms: list[CData]) -> Point:
    out = ffi.new(_PARSED)
    # With valid operands, the only failure is a sum that is the identity.
    if terms and lib.secp256k1_ec_pubkey_combine(_context, out, terms, len(terms)):
        return Point(out)
    return IDENTITY


def total(points: Iterable[Point]) -> Point:
    """The sum. Much faster than repeated `+`, which pays for a field inversion each time."""
    return _sum([point._parsed for point in points if point._parsed is not None])


def mul_secret(k: int, point: Point) -> Point:
    """k·point, by libsecp256k1's constant-time routines unless the result is the identity."""
    if point._parsed is None or k % Q == 0:
        return IDENTITY
    scalar, out = encode_scalar(k), ffi.new(_PARSED)
    if point is G:
        _done(lib.secp256k1_ec_pubkey_create(_context, out, scalar))
        return Point(out)
    # ECDH is the only way in to the constant-time routine; this "hash" copies out x and y.
    copy_xy = lib.btclib_secp256k1_ecdh_hash_function_xy
    sec1 = ffi.new(_UNCOMPRESSED, b"\x04")
    _done(lib.secp256k1_ecdh(_context, sec1 + 1, point._parsed, scalar, copy_xy, ffi.NULL))
    _done(lib.secp256k1_ec_pubkey_parse(_context, out, sec1, len(sec1)))
    return Point(out)


def dot_secret(scalars: Iterable[int], points: Iterable[Point]) -> Point:
    """Σ k_i·P_i for secret scalars."""
    return total(mul_secret(k, point) for k, point in zip(scalars, points, strict=True))


def evaluate(terms: Iterable[Term]) -> Point:
    """Σ k·P for public scalars: the time taken depends on them.

    Terms that name the same `Point` object cost one multiplication between them. The library
    offers nothing faster for a long sum than a multiplication for each point.
    """
    collected: dict[CData, int] = {}
    for k, point in terms:
        collected[point._parsed] = collected.get(point._parsed, 0) + k
    collected.pop(None, None)
    copies = ffi.new(_PARSED_ARRAY, [parsed[0] for parsed in collected])
    multiply, products = lib.secp256k1_ec_pubkey_tweak_mul, []
    for index, k in enumerate(collected.values()):
        if scalar := k % Q:
            products.append(product := copies + index)
            _done(multiply(_context, product, scalar.to_bytes(SCALAR_SIZE)))
    return _sum(products)


def mul(k: int, point: Point) -> Point:
    """k·point for a public k."""
    return evaluate([(k, point)])
