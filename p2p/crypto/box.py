"""A message sealed to a one-time X25519 key, which anyone can open once its secret is published.

A box says nothing of who sealed it: it travels inside a signed message.
"""

from paizhuo.p2p.crypto.errors import Invalid
from paizhuo.p2p.crypto.hashing import Context, h, secret_bytes
from paizhuo.p2p.crypto.primitives import KEY_SIZE, decrypt, encrypt, x25519, x25519_public

# The sender's key depends on the plaintext, so no cipher key ever meets two plaintexts.
_NONCE = bytes(12)


def box_secret(seed: bytes, ctx: Context) -> bytes:
    """The private half of a one-time key. `ctx` is that of the step that publishes the key."""
    return secret_bytes(seed, h("box-secret", ctx), "k")


def box_key(secret: bytes) -> bytes:
    """The public half, or `Invalid` if `secret` is not 32 bytes."""
    if len(secret) != KEY_SIZE:
        raise Invalid("box-key")
    return x25519_public(secret)


def check_box_key(key: bytes) -> None:
    """Raise `Invalid` unless a box can be sealed to `key`."""
    # X25519 clears the cofactor of every secret, so any one of them finds a key of low order.
    _agree(bytes(KEY_SIZE), key, "box-key")


def seal(seed: bytes, ctx: Context, key: bytes, plain: bytes) -> bytes:
    """Seal `plain` to `key`, or raise `Invalid` if the key is unusable."""
    secret = secret_bytes(seed, h("seal", ctx, key, plain), "k")
    sender = box_key(secret)
    cipher_key = _cipher_key(_agree(secret, key, "box-key"), ctx, key, sender)
    return sender + encrypt(cipher_key, _NONCE, plain)


def unseal(secret: bytes, ctx: Context, box: bytes) -> bytes:
    """Open a box, or raise `Invalid`. `ctx` is the one it was sealed with.

    A wrong secret and a bad box fail alike. Before blaming the sealer, compare `box_key(secret)`
    with the key that was published.
    """
    key, sender = box_key(secret), box[:KEY_SIZE]
    cipher_key = _cipher_key(_agree(secret, sender, "box"), ctx, key, sender)
    try:
        return decrypt(cipher_key, _NONCE, box[KEY_SIZE:])
    except Invalid:
        raise Invalid("box") from None


def _agree(secret: bytes, public: bytes, check: str) -> bytes:
    try:
        return x25519(secret, public)
    except Invalid:
        raise Invalid(check) from None


def _cipher_key(shared: bytes, ctx: Context, key: bytes, sender: bytes) -> bytes:
    return secret_bytes(shared, h("box", ctx, key, sender), "cipher")
