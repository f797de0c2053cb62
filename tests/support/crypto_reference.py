"""docs/proofs.md again, slowly, in plain integers. It imports nothing from paizhuo or the binding.

A point is its 33-byte encoding, and a card is a pair of them. The verifiers return the name of
every check that fails. The provers take any witness, so they also make the forgeries.
"""

import hashlib
import hmac
import math
from itertools import count

from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

P = 2**256 - 2**32 - 977
Q = 2**256 - 432420386565659656852420866394968145599
G = b"\x02" + (0x79BE667EF9DCBBAC55A06295CE870B07029BFCDB2DCE28D959F2815B16F81798).to_bytes(32)
IDENTITY = bytes(33)


def lift(point):
    """Projective coordinates, or None if this encodes no point."""
    x = int.from_bytes(point[1:])
    y = pow(x**3 + 7, (P + 1) // 4, P)
    if point[0] not in (2, 3) or x >= P or (y * y - x**3 - 7) % P:
        return None
    return x, y if y % 2 == point[0] % 2 else P - y, 1


def _add(one, other):
    """The complete projective addition law for y² = x³ + 7: it has no special cases."""
    (x1, y1, z1), (x2, y2, z2) = one, other
    xy, yz, xz = x1 * y2 + x2 * y1, y1 * z2 + y2 * z1, x1 * z2 + x2 * z1
    xx, yy, zz = 3 * x1 * x2, y1 * y2, 21 * z1 * z2
    return (
        (xy * (yy - zz) - 21 * yz * xz) % P,
        ((yy + zz) * (yy - zz) + 21 * xx * xz) % P,
        (yz * (yy + zz) + xx * xy) % P,
    )


def dot(scalars, points):
    terms = [(k % Q, lift(p)) for k, p in zip(scalars, points, strict=True) if p != IDENTITY]
    result = (0, 1, 0)
    for bit in reversed(range(max((k.bit_length() for k, _ in terms), default=0))):
        result = _add(result, result)
        for k, point in terms:
            if k >> bit & 1:
                result = _add(result, point)
    if result[2] == 0:
        return IDENTITY
    x, y = (c * pow(result[2], -1, P) % P for c in result[:2])
    return bytes([2 + y % 2]) + x.to_bytes(32)


def mul(k, point):
    return dot([k], [point])


def add(*points):
    return dot([1] * len(points), points)


def join(*items):
    out = b""
    for item in items:
        match item:
            case str():
                item = item.encode("utf-8")
            case int():
                item = item.to_bytes(8)
            case list() | tuple():
                item = join(*item)
        out += len(item).to_bytes(4) + item
    return out


def h(*items):
    return hashlib.sha512(join("paizhuo/1", *items)).digest()


def hs(*items):
    return 1 + int.from_bytes(h(*items)) % (Q - 1)


def _hkdf(seed, info):
    return hmac.digest(hmac.digest(bytes(64), seed, "sha512"), info + b"\x01", "sha512")


def secret(seed, t, name, index=0):
    return 1 + int.from_bytes(_hkdf(seed, join(t, name, index))) % (Q - 1)


def secret_bytes(seed, t, name, index=0):
    return _hkdf(seed, join(t, name, index, "bytes"))[:32]


def point(*items):
    return next(p for c in count() if lift(p := b"\x02" + h(*items, c)[:32]))


def com(values, r):
    return dot([r, *values], [G, *(point("generator", i + 1) for i in range(len(values)))])


def pack(points, scalars=()):
    return b"".join(points) + b"".join((k % Q).to_bytes(32) for k in scalars)


def unpack(data, points, scalars):
    """The points and scalars in one list, or None if the encoding is bad."""
    found = [data[33 * i : 33 * i + 33] for i in range(points)]
    rest = data[33 * points :]
    numbers = [int.from_bytes(rest[32 * i : 32 * i + 32]) for i in range(scalars)]
    sized = len(data) == 33 * points + 32 * scalars
    if sized and all(map(lift, found)) and all(0 < k < Q for k in numbers):
        return found + numbers
    return None


def _failed(**checks):
    return [name for name, holds in checks.items() if not holds]


def key_secret(seed, ctx):
    return secret(seed, h("key-secret", ctx), "k")


def prove_key(seed, ctx, k, key):
    t = h("key", ctx, key)
    w = secret(seed, t, "w")
    on_g = mul(w, G)
    return pack([key, on_g], [w + hs(t, "e", on_g) * k])


def check_key(ctx, data):
    if not (parts := unpack(data, 2, 1)):
        return ["encoding"]
    key, on_g, s = parts
    e = hs(h("key", ctx, key), "e", on_g)
    return _failed(K1=mul(s, G) == dot([1, e], [on_g, key]))


def _weights(t, n):
    return [hs(t, "u", i + 1) for i in range(n)]


def prove_shares(seed, ctx, k, key, bases, shares, weights=_weights):
    t = h("shares", ctx, key, bases, shares)
    w = secret(seed, t, "w")
    on_g, on_bases = mul(w, G), mul(w, dot(weights(t, len(bases)), bases))
    return pack([*shares, on_g, on_bases], [w + hs(t, "e", on_g, on_bases) * k])


def check_shares(ctx, key, bases, data):
    if not (parts := unpack(data, len(bases) + 2, 1)):
        return ["encoding"]
    *shares, on_g, on_bases, s = parts
    t = h("shares", ctx, key, bases, shares)
    u, e = _weights(t, len(bases)), hs(t, "e", on_g, on_bases)
    return _failed(
        S1=mul(s, G) == dot([1, e], [on_g, key]),
        S2=mul(s, dot(u, bases)) == dot([1, e], [on_bases, dot(u, shares)]),
    )


def public_pile(faces, key):
    return [(G, add(point("face", name), key)) for name in faces]


def blind(key, cards, rho):
    return [
        (dot([1, r], [a, G]), dot([1, r], [b, key])) for (a, b), r in zip(cards, rho, strict=True)
    ]


def mix(seed, ctx, key, cards):
    """π counted from 1, the blinds and the output."""
    t, places = h("mix", ctx, key, cards), range(1, len(cards) + 1)
    pi = sorted(places, key=lambda i: secret(seed, t, "o", i))
    rho = [secret(seed, t, "rho", i) for i in places]
    return pi, rho, blind(key, [cards[i - 1] for i in pi], rho)


def prove_shuffle(seed, ctx, key, cards, pi, rho, output, bent=()):
    """`bent` lists where to use x² - x for the second b: in "C_b", in "v", in the "responses"."""
    n, t0 = len(cards), h("shuffle", ctx, key, cards, output)
    r_a, r_b, r_d, r_l, r_m, r_f, tau = (
        secret(seed, t0, name) for name in ["r_a", "r_b", "r_d", "r_l", "r_m", "r_f", "tau"]
    )
    d = [secret(seed, t0, "d", i + 1) for i in range(n)]
    f = [secret(seed, t0, "f", i + 1) for i in range(n)]
    delta = [d[0], *(secret(seed, t0, "delta", i) for i in range(2, n)), 0]
    c_a = com(pi, r_a)
    t1 = h(t0, c_a)
    x = hs(t1, "x")

    def b(place):
        honest = [x**i for i in pi]
        return [honest[0], x * x - x, *honest[2:]] if place in bent else honest

    c_b = com(b("C_b"), r_b)
    t2 = h(t1, c_b)
    y, z = hs(t2, "y"), hs(t2, "z")
    v = [y * i + b_i - z for i, b_i in zip(pi, b("v"), strict=True)]
    p = [math.prod(v[: i + 1]) for i in range(n)]
    masks = [
        com(d, r_d),
        com([-delta[j - 1] * d[j] for j in range(1, n)], r_l),
        com([delta[j] - v[j] * delta[j - 1] - p[j - 1] * d[j] for j in range(1, n)], r_m),
        com(f, r_f),
        dot([tau, *f], [G, *(card[0] for card in output)]),
        dot([tau, *f], [key, *(card[1] for card in output)]),
    ]
    e = hs(t2, "e", *masks)
    hidden = [*v, *p[1:-1], *b("responses"), y * r_a + r_b, r_m, r_b]
    hidden.append(-sum(r * b_i for r, b_i in zip(rho, b("responses"), strict=True)))
    nonces = [*d, *delta[1:-1], *f, r_d, r_l, r_f, tau]
    return pack([c_a, c_b, *masks], [e * s + w for s, w in zip(hidden, nonces, strict=True)])


def check_shuffle(ctx, key, cards, output, proof):
    n = len(cards)
    halves, parts = unpack(output, 2 * n, 0), unpack(proof, 8, 3 * n + 2)
    if not (halves and parts):
        return ["encoding"]
    c_a, c_b, c_d, c_l, c_m, c_f, e_a, e_b, *vectors, r, m, s, tau = parts
    t1 = h(h("shuffle", ctx, key, cards, [halves[2 * i : 2 * i + 2] for i in range(n)]), c_a)
    t2 = h(t1, c_b)
    x, y, z, e = hs(t1, "x"), hs(t2, "y"), hs(t2, "z"), hs(t2, "e", *parts[2:8])
    v, b = vectors[:n], vectors[-n:]
    p = [v[0], *vectors[n:-n], e * math.prod(y * i + x**i - z for i in range(1, n + 1))]
    weights = [1, *(e * x**i for i in range(1, n + 1))]
    return _failed(
        V1=dot([e * y, e, 1], [c_a, c_b, c_d]) == com([v_i + e * z for v_i in v], r),
        V2=dot([e, 1], [c_m, c_l]) == com([e * p[j] - p[j - 1] * v[j] for j in range(1, n)], m),
        V3=dot([e, 1], [c_b, c_f]) == com(b, s),
        V4=dot(weights, [e_a, *(c[0] for c in cards)]) == dot([tau, *b], [G, *halves[::2]]),
        V5=dot(weights, [e_b, *(c[1] for c in cards)]) == dot([tau, *b], [key, *halves[1::2]]),
    )


def x25519(secret, public=b"\x09"):
    """Montgomery's ladder on Curve25519."""
    field, u = 2**255 - 19, int.from_bytes(public, "little")
    k = int.from_bytes(secret, "little") & (2**254 - 8) | 2**254

    def double(x, z):
        return (x * x - z * z) ** 2 % field, 4 * x * z * (x * x + 486662 * x * z + z * z) % field

    low, high = (1, 0), (u, 1)
    for bit in reversed(range(255)):
        (x1, z1), (x2, z2) = low, high
        middle = (x1 * x2 - z1 * z2) ** 2 % field, u * (x1 * z2 - z1 * x2) ** 2 % field
        low, high = (middle, double(*high)) if k >> bit & 1 else (double(*low), middle)
    return (low[0] * pow(low[1], -1, field) % field).to_bytes(32, "little")


def box_secret(seed, ctx):
    return secret_bytes(seed, h("box-secret", ctx), "k")


def seal(seed, ctx, key, plain):
    private = secret_bytes(seed, h("seal", ctx, key, plain), "k")
    sender = x25519(private)
    cipher = secret_bytes(x25519(private, key), h("box", ctx, key, sender), "cipher")
    return sender + ChaCha20Poly1305(cipher).encrypt(bytes(12), plain, None)
