"""Ed25519 signatures at the edges where libraries disagree, made in plain integers.

Each case's verdict follows from how it was made and the rule in docs/proofs.md, not from a library.
"""

import hashlib
from itertools import product

P = 2**255 - 19
L = 2**252 + 27742317777372353535851937790883648493
D = -121665 * pow(121666, -1, P) % P
SIGN = 2**255
ZERO = 0, 1


def add(a, b):
    (x, y), (u, v) = a, b
    t = D * x * y * u * v
    return (x * v + y * u) * pow(1 + t, -1, P) % P, (y * v + x * u) * pow(1 - t, -1, P) % P


def times(k, point):
    total = ZERO
    for bit in f"{k:b}":
        total = add(total, total)
        if bit == "1":
            total = add(total, point)
    return total


def with_y(y):
    """The point with this y and an even x, if there is one."""
    square = (y * y - 1) * pow(D * y * y + 1, -1, P) % P
    root = pow(square, (P + 3) // 8, P)
    for x in root, root * pow(2, (P - 1) // 4, P) % P:
        if x * x % P == square:
            return P - x if x % 2 else x, y
    return None


def little(number):
    return number.to_bytes(32, "little")


def encode(point):
    return little(point[1] + point[0] % 2 * SIGN)


def spellings(point):
    """The proper encoding, then any with y + P or with a sign for an x of zero."""
    x, y = point
    ys = [y, y + P] if y + P < SIGN else [y]
    return [little(each + sign * SIGN) for each in ys for sign in ([x % 2] if x else [0, 1])]


def cases():
    """Each as (name, key, message, signature, the check that refuses it or None)."""
    base = with_y(4 * pow(5, -1, P) % P)
    candidates = (times(L, point) for point in map(with_y, range(2, 99)) if point)
    eighth = next(point for point in candidates if times(4, point) != ZERO)
    torsion = [times(i, eighth) for i in range(8)]
    a, r = 3**150 % L, 5**100 % L
    on_a, on_r = times(a, base), times(r, base)

    def signed(key, secret, i, commitment, nonce, j, balanced):
        """A message and a signature whose only flaw, unless `balanced`, has small order.

        The key is secret·B + torsion[i], and the commitment is nonce·B + torsion[j].
        """
        for message in (b"%d" % number for number in range(200)):
            k = int.from_bytes(hashlib.sha512(commitment + key + message).digest(), "little") % L
            if ((j + k * i) % 8 == 0) == balanced:
                yield key, message, commitment + little((nonce + k * secret) % L)
                return

    for i, j, balanced in product(range(8), range(8), (True, False)):
        key, verdict = encode(add(on_a, torsion[i])), None if balanced else "signature"
        for case in signed(key, a, i, encode(add(on_r, torsion[j])), r, j, balanced):
            yield "mixed order" if i or j else "prime order", *case, verdict
        for n, commitment in enumerate(spellings(torsion[j])):
            name = "misspelt R" if n else "R of small order"
            for case in signed(key, a, i, commitment, 0, j, balanced):
                yield name, *case, "signature" if n else verdict
    for i in range(8):
        for key in spellings(torsion[i]):
            for case in signed(key, 0, i, encode(on_r), r, 0, True):
                yield "A of small order", *case, "signing-key"

    ((key, message, signature),) = signed(encode(on_a), a, 0, encode(on_r), r, 0, True)
    s = int.from_bytes(signature[32:], "little")
    for other in s + L, s + 8 * L, s + SIGN, L, 2**256 - 1:
        yield "S out of range", key, message, signature[:32] + little(other), "signature"
    for other in 0, L - 1, s ^ 1:
        yield "wrong S", key, message, signature[:32] + little(other), "signature"
    for y, sign in product(range(P, SIGN), (0, SIGN)):
        yield "misspelt A", little(y + sign), message, signature, "signing-key"
    nowhere = little(next(y for y in range(2, 99) if not with_y(y)))
    yield "A off the curve", nowhere, message, signature, "signature"
    for case in signed(key, a, 0, nowhere, 0, 0, True):
        yield "R off the curve", *case, "signature"
    yield "other message", key, message + b"!", signature, "signature"
    for size in 0, 31, 33:
        yield "wrong size", (key * 2)[:size], message, signature, "signing-key"
        yield "wrong size", key, message, (signature + b"\0")[: 32 + size], "signature"


def in_hex():
    """The cases' keys, messages and signatures, ready for `portable.judge`; and their verdicts."""
    made = list(cases())
    return [[part.hex() for part in case[1:4]] for case in made], [case[4] for case in made]
