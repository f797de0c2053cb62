"""A message sealed to a one-time X25519 key, which anyone can open once its secret is published.

A box says nothing of who sealed it: it travels inside a signed message.
"""

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from paizhuo.p2p.crypto.errors import Invalid
from paizhuo.p2p.crypto.hashing import Context, h, secret_bytes

_KEY_SIZE = 32
_FIELD = 2**255 - 19
# The sender's key depends on the plaintext, so no cipher key ever meets two plaintexts.
_NONCE = bytes(12)


def box_secret(seed: bytes, ctx: Context) -> bytes:
    """The private half of a one-time key. `ctx` is that of the step that publishes the key."""
    return secret_bytes(seed, h("box-secret", ctx), "k")


def box_key(secret: bytes) -> bytes:
    """The public half, or `Invalid` if `secret` is not 32 bytes."""
    return _private(secret).public_key().public_bytes_raw()


def check_box_key(key: bytes) -> None:
    """Raise `Invalid` unless a box can be sealed to `key`."""
    # X25519 clears the cofactor of every secret, so any one of them finds a key of low order.
    _agree(bytes(_KEY_SIZE), key, "box-key")


def seal(seed: bytes, ctx: Context, key: bytes, plain: bytes) -> bytes:
    """Seal `plain` to `key`, or raise `Invalid` if the key is unusable."""
    secret = secret_bytes(seed, h("seal", ctx, key, plain), "k")
    sender = box_key(secret)
    cipher = _cipher(_agree(secret, key, "box-key"), ctx, key, sender)
    return sender + cipher.encrypt(_NONCE, plain, None)


def unseal(secret: bytes, ctx: Context, box: bytes) -> bytes:
    """Open a box, or raise `Invalid`. `ctx` is the one it was sealed with.

    A wrong secret and a bad box fail alike. Before blaming the sealer, compare `box_key(secret)`
    with the key that was published.
    """
    key, sender = box_key(secret), box[:_KEY_SIZE]
    cipher = _cipher(_agree(secret, sender, "box"), ctx, key, sender)
    try:
        return cipher.decrypt(_NONCE, box[_KEY_SIZE:], None)
    except InvalidTag:
        raise Invalid("box") from None


def _private(secret: bytes) -> X25519PrivateKey:
    if len(secret) != _KEY_SIZE:
        raise Invalid("box-key")
    return X25519PrivateKey.from_private_bytes(secret)


def _agree(secret: bytes, public: bytes, check: str) -> bytes:
    # X25519 would reduce a larger number, which gives one key several encodings.
    if len(public) != _KEY_SIZE or int.from_bytes(public, "little") >= _FIELD:
        raise Invalid(check)
    try:
        return _private(secret).exchange(X25519PublicKey.from_public_bytes(public))
    except ValueError:  # The result was zero: `public` has low order.
        raise Invalid(check) from None


def _cipher(shared: bytes, ctx: Context, key: bytes, sender: bytes) -> ChaCha20Poly1305:
    return ChaCha20Poly1305(secret_bytes(shared, h("box", ctx, key, sender), "cipher"))
