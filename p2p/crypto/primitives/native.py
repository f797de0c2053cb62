"""The primitives on a computer: libsecp256k1, and OpenSSL through `cryptography`.

libsecp256k1's C functions are called directly: the binding's public wrappers take and return
encodings, and would spend a square root on every operand. Several of those functions overwrite an
argument, so they only ever get a copy. The shared context is never written to, so any thread may
call in. Scalars are 32 big-endian bytes and never zero. The identity, as a result, is None.
"""

from collections.abc import Callable
from typing import TypeAlias

from btclib_secp256k1 import CData, ffi, lib
from btclib_secp256k1.context import ctx as _context
from btclib_secp256k1.keys import COMPRESSED
from cryptography.exceptions import InvalidSignature, InvalidTag
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256, SHA512
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

Parsed: TypeAlias = CData
"""A point of secp256k1 other than the identity."""

_PARSED = ffi.typeof("secp256k1_pubkey *")
_PARSED_ARRAY = ffi.typeof("secp256k1_pubkey[]")
_COMPRESSED = ffi.typeof("unsigned char[33]")
_UNCOMPRESSED = ffi.typeof("unsigned char[65]")
_DIGESTS = {"sha256": SHA256(), "sha512": SHA512()}


def _done(status: int) -> None:
    if not status:
        raise RuntimeError("libsecp256k1 refused a valid operand")


def parse(data: bytes) -> Parsed | None:
    """The point that these 33 bytes encode, if there is one."""
    point = ffi.new(_PARSED)
    return point if lib.secp256k1_ec_pubkey_parse(_context, point, data, len(data)) else None


def serialize(point: Parsed) -> bytes:
    out, size = ffi.new(_COMPRESSED), ffi.new("size_t *", 33)
    _done(lib.secp256k1_ec_pubkey_serialize(_context, out, size, point, COMPRESSED))
    return bytes(ffi.buffer(out))


def negate(point: Parsed) -> Parsed:
    negated = ffi.new(_PARSED, point[0])
    _done(lib.secp256k1_ec_pubkey_negate(_context, negated))
    return negated


def add(points: list[Parsed]) -> Parsed | None:
    out = ffi.new(_PARSED)
    # With valid operands, the only failure is a sum that is the identity.
    if points and lib.secp256k1_ec_pubkey_combine(_context, out, points, len(points)):
        return out
    return None


def multiply_generator(scalar: bytes) -> Parsed:
    """scalar·G, in constant time."""
    out = ffi.new(_PARSED)
    _done(lib.secp256k1_ec_pubkey_create(_context, out, scalar))
    return out


def sum_secret(terms: list[tuple[bytes, Parsed]]) -> Parsed | None:
    """Σ scalar·point, with each multiplication in constant time."""
    # ECDH is the only way in to the constant-time routine; this "hash" copies out x and y.
    copy_xy = lib.btclib_secp256k1_ecdh_hash_function_xy
    sec1, products = ffi.new(_UNCOMPRESSED, b"\x04"), []
    for scalar, point in terms:
        products.append(product := ffi.new(_PARSED))
        _done(lib.secp256k1_ecdh(_context, sec1 + 1, point, scalar, copy_xy, ffi.NULL))
        _done(lib.secp256k1_ec_pubkey_parse(_context, product, sec1, len(sec1)))
    return products[0] if len(products) == 1 else add(products)


def sum_public(terms: list[tuple[bytes, Parsed]]) -> Parsed | None:
    """Σ scalar·point, in variable time. The library's API has nothing faster for a long sum."""
    copies = ffi.new(_PARSED_ARRAY, [point[0] for _, point in terms])
    multiply, products = lib.secp256k1_ec_pubkey_tweak_mul, []
    for index, (scalar, _) in enumerate(terms):
        products.append(product := copies + index)
        _done(multiply(_context, product, scalar))
    return add(products)


def ed25519_key(secret: bytes) -> tuple[bytes, Callable[[bytes], bytes]]:
    """The public key, and a function that signs."""
    private = Ed25519PrivateKey.from_private_bytes(secret)
    return private.public_key().public_bytes_raw(), private.sign


def ed25519_holds(key: bytes, message: bytes, signature: bytes) -> bool:
    """Whether the key is a point A, and S·B − k·A is encoded exactly as the signature's R."""
    try:
        Ed25519PublicKey.from_public_bytes(key).verify(signature, message)
    except InvalidSignature:
        return False
    return True


def x25519(secret: bytes, public: bytes) -> bytes | None:
    """None if the result is zero."""
    private = X25519PrivateKey.from_private_bytes(secret)
    try:
        return private.exchange(X25519PublicKey.from_public_bytes(public))
    except ValueError:
        return None


def encrypt(key: bytes, nonce: bytes, plain: bytes, associated: bytes) -> bytes:
    return ChaCha20Poly1305(key).encrypt(nonce, plain, associated)


def decrypt(key: bytes, nonce: bytes, sealed: bytes, associated: bytes) -> bytes | None:
    try:
        return ChaCha20Poly1305(key).decrypt(nonce, sealed, associated)
    except InvalidTag:
        return None


def hkdf(digest: str, material: bytes, size: int, info: bytes, salt: bytes) -> bytes:
    return HKDF(_DIGESTS[digest], size, salt, info).derive(material)
