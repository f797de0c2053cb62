import pytest
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from paizhuo.p2p.core.errors import Garbage
from paizhuo.p2p.core.signing import Signer, check_signature

P = 2**255 - 19
D = -121665 * pow(121666, -1, P)
FORGED = (1).to_bytes(32, "little") + bytes(32)
"""R is the identity, and s is 0."""


def roots(square):
    root = pow(square, (P + 3) // 8, P)
    found = (root, root * pow(2, (P - 1) // 4, P))
    return {sign * r % P for r in found if (r * r - square) % P == 0 for sign in (1, -1)}


def small_keys():
    """Every encoding of a point of small order. Those of order 8 solve d·y⁴ + 2y² = 1."""
    eighths = {y for root in roots(1 + D) for y in roots((root - 1) * pow(D, -1, P))}
    assert len(eighths) == 2
    ys = sorted({0, 1, P - 1, P, P + 1} | eighths)
    return [(y + sign).to_bytes(32, "little") for y in ys for sign in (0, 2**255)]


def openssl_takes(key, payload):
    try:
        signed = f"paizhuo/1 message\n{payload}".encode()
        Ed25519PublicKey.from_public_bytes(key).verify(FORGED, signed)
    except InvalidSignature:
        return False
    return True


def test_a_key_for_which_anyone_can_sign_is_refused():
    for key in small_keys():
        payload = next(text for text in map(str, range(100)) if openssl_takes(key, text))
        with pytest.raises(Garbage, match="small order"):
            check_signature(key, "message", payload, FORGED)


def test_a_signature_holds_for_one_label_only():
    signer = Signer(bytes(32))
    signature = signer.sign("note", "{}")
    check_signature(signer.key, "note", "{}", signature)
    with pytest.raises(Garbage, match="bad signature"):
        check_signature(signer.key, "message", "{}", signature)
