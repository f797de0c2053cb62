"""Functions that tests call both here and in a browser. They take and return what JSON holds."""

import hashlib
import tempfile
from pathlib import Path
from random import Random

from spake2 import SPAKE2_A, SPAKE2_B

from paizhuo.lessons.cheats import CHEATS
from paizhuo.p2p import Sandbox, verify
from paizhuo.p2p.crypto import primitives
from paizhuo.p2p.crypto.errors import Invalid
from paizhuo.p2p.crypto.group import G, Point, Q, dot_secret, evaluate, mul, mul_secret, total


def outcome(function, *arguments):
    """The result in hex, or the name of the check that refused."""
    try:
        result = function(*arguments)
    except Invalid as error:
        return error.check
    return None if result is None else bytes(result).hex()


def judge(signatures):
    return [outcome(primitives.verify, *map(bytes.fromhex, case)) for case in signatures]


def group_results():
    """Sums that cancel, double, and span each of the library's methods and its largest input."""
    rng = Random(0)
    points = [mul_secret(rng.randrange(Q), G) for _ in range(1100)]
    scalars = [rng.randrange(Q) for _ in points]
    p, twin = points[0], Point.decode(bytes(points[0]))
    results = [total(points), total([]), p + p, p - p, -p, total([p, -p, p])]
    results += [multiply(k, p) for multiply in (mul, mul_secret) for k in (0, 1, Q - 1, Q, -2)]
    for n in 0, 1, 2, 87, 88, 600, 1100:
        terms = list(zip(scalars, points[:n], strict=False))
        results += [evaluate(terms), evaluate([*terms, *((k, -point) for k, point in terms)])]
    results += [evaluate([(5, p), (5, twin)]), dot_secret(scalars[:9], [G, *points[:8]])]
    results += [dot_secret([5, 5], [p, twin]), dot_secret([5, -5], [p, twin])]
    field = 2**256 - 2**32 - 977
    xs = *range(8), field - 1, field, field + 1, 2**256 - 1
    encodings = [bytes([tag]) + x.to_bytes(32) for tag in range(8) for x in xs]
    decoded = [outcome(lambda data: -Point.decode(data), data) for data in encodings]
    return [bytes(point).hex() for point in results] + decoded


def other_results():
    secret, nonce, field = bytes(range(32)), bytes(range(12)), 2**255 - 19
    eighths = (
        325606250916557431795983626356110631294008115727848805560023387167927233504,
        39382357235489614581723060781553021112529911719440698176882885853963445705823,
    )
    us = *range(12), *eighths, field - 1, field, field + 9, 2**255 + 9
    results = [outcome(primitives.x25519, secret, u.to_bytes(32, "little")) for u in us]
    results += [primitives.x25519_public(each).hex() for each in (bytes(32), b"\xff" * 32)]
    for size in 0, 1, 64, 1000:
        text, signer = b"a" * size, primitives.SigningKey(secret)
        sealed = primitives.encrypt(secret, nonce, text, text[:5])
        results += [signer.public.hex(), signer.sign(text).hex(), sealed.hex()]
        for data in sealed, sealed[1:], sealed + b"!", b"":
            results.append(outcome(primitives.decrypt, secret, nonce, data, text[:5]))
        results.append(outcome(primitives.decrypt, secret, nonce, sealed, b"other"))
        for digest in "sha256", "sha512":
            results.append(primitives.hkdf(digest, secret, size + 1, b"info", text).hex())
    ours, theirs = (side(b"code", entropy_f=Random(1).randbytes) for side in (SPAKE2_A, SPAKE2_B))
    return [*results, ours.start().hex(), ours.finish(theirs.start()).hex()]


def audit(record):
    """The verdict on a record's text, the seat that it convicts, and why."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "record").write_bytes(record.encode())
        report = verify(Path(folder, "record"))
    return [report.verdict, report.cheater, report.conviction and report.conviction.reason.code]


def _record(box):
    with tempfile.TemporaryDirectory() as folder:
        return box.save(Path(folder, "record")).read_bytes()


def seeded_match(game):
    box = Sandbox(game, 3, names=["Ada", "阿明", "Zoë"], seed=1)
    return [box.run().verdict, hashlib.sha256(_record(box)).hexdigest()]


def match_with_cheat(game, kind):
    """Seat 1 cheats. Returns whom seat 0 convicts, and the record."""
    seats = 3 if kind == "two-faced" else 2
    box = Sandbox(game, seats, hands=30, cheats={1: CHEATS[kind]()}, seed=kind)
    box.run()
    return [box.verdicts[0], box.standing.conviction.reason.code, _record(box).decode()]
