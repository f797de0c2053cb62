"""Ed25519, X25519, ChaCha20-Poly1305 and HKDF, alike on a computer and in a browser.

`native` and `browser` only call libraries. Whatever libraries disagree about, such as which keys
and signatures are acceptable, is decided here. SHA-2 and HMAC need no backend: use `hashlib` and
`hmac`. For random bytes use `secrets`, which in a browser reads `crypto.getRandomValues`.
"""

import sys
from typing import Literal

from paizhuo.p2p.crypto.errors import Invalid

if sys.platform == "emscripten":
    from paizhuo.p2p.crypto.primitives import browser as backend
else:
    from paizhuo.p2p.crypto.primitives import native as backend

__all__ = [
    "KEY_SIZE",
    "SIGNATURE_SIZE",
    "TAG_SIZE",
    "SigningKey",
    "backend",
    "decrypt",
    "encrypt",
    "hkdf",
    "verify",
    "x25519",
    "x25519_public",
]

KEY_SIZE = 32
SIGNATURE_SIZE = 64
TAG_SIZE = 16

_FIELD = 2**255 - 19
_ED25519_ORDER = 2**252 + 27742317777372353535851937790883648493
_ORDER_8 = 0x05FC536D880238B13933C6D305ACDFD5F098EFF289F4C345B027B2C28F95E826
_SMALL_ORDER = {0, 1, _FIELD - 1, _ORDER_8, _FIELD - _ORDER_8}
"""The y coordinates of the eight points of Ed25519 whose order divides 8."""
_X25519_BASE = (9).to_bytes(KEY_SIZE, "little")


class SigningKey:
    """An Ed25519 key pair, from 32 secret bytes."""

    def __init__(self, secret: bytes) -> None:
        self.public, self._sign = backend.ed25519_key(secret)

    def sign(self, message: bytes) -> bytes:
        return self._sign(message)


def verify(key: bytes, message: bytes, signature: bytes) -> None:
    """Raise `Invalid` unless `signature` meets the rule under "Signatures" in docs/proofs.md."""
    y = int.from_bytes(key, "little") % 2**255
    # Anyone can sign for a key of small order, so its owner could disown evidence.
    if len(key) != KEY_SIZE or y >= _FIELD or y in _SMALL_ORDER:
        raise Invalid("signing-key")
    if (
        len(signature) != SIGNATURE_SIZE
        or int.from_bytes(signature[32:], "little") >= _ED25519_ORDER
        or not backend.ed25519_holds(key, message, signature)
    ):
        raise Invalid("signature")


def x25519_public(secret: bytes) -> bytes:
    """The public half of an X25519 key. Any 32 bytes are a secret."""
    return x25519(secret, _X25519_BASE)


def x25519(secret: bytes, public: bytes) -> bytes:
    """The shared secret, or `Invalid` for a key of the wrong size, out of range or of low order."""
    # X25519 would reduce a larger number, which gives one key several encodings.
    if len(secret) == len(public) == KEY_SIZE and int.from_bytes(public, "little") < _FIELD:
        shared = backend.x25519(secret, public)
        if shared is not None:
            return shared
    raise Invalid("x25519")


def encrypt(key: bytes, nonce: bytes, plain: bytes, associated: bytes = b"") -> bytes:
    """ChaCha20-Poly1305: the ciphertext, then its tag. A key must never meet a nonce twice."""
    return backend.encrypt(key, nonce, plain, associated)


def decrypt(key: bytes, nonce: bytes, sealed: bytes, associated: bytes = b"") -> bytes:
    """Undo `encrypt`, or raise `Invalid` if anything differs from what it was given."""
    plain = backend.decrypt(key, nonce, sealed, associated)
    if plain is None:
        raise Invalid("tag")
    return plain


def hkdf(
    digest: Literal["sha256", "sha512"], material: bytes, size: int, info: bytes, salt: bytes = b""
) -> bytes:
    """`size` bytes derived from `material`, as in RFC 5869."""
    return backend.hkdf(digest, material, size, info, salt)
