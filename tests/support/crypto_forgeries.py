"""The forgeries of docs/proofs.md, made with the reference provers."""

from functools import partial

from support import crypto_reference as ref
from support.crypto import CTX, SECRET, SEED

KEY = ref.mul(SECRET, ref.G)
FACES = ["a", "b", "c"]
PILE = ref.public_pile(FACES, KEY)
BASES = [ref.point("base", i) for i in range(3)]
SHARES = [ref.mul(SECRET, base) for base in BASES]


def rogue_key():
    """A key that turns the table key into 2·G."""
    return ref.prove_key(SEED, CTX, 2, ref.dot([2, -1], [ref.G, KEY]))


def shares_of_another_key():
    return ref.prove_shares(SEED, CTX, 2, KEY, BASES, [ref.mul(2, base) for base in BASES])


def cancelling_shares(**options):
    false = [ref.dot([1, k], [share, ref.G]) for share, k in zip(SHARES, [1, -1, 0], strict=True)]
    return ref.prove_shares(SEED, CTX, SECRET, KEY, BASES, false, **options)


def _shuffle(first_card, bent=()):
    """The output and proof of a shuffle that keeps the order but replaces the first card."""
    rho = [11, 12, 13]
    output = ref.blind(KEY, [first_card, *PILE[1:]], rho)
    proof = ref.prove_shuffle(SEED, CTX, KEY, PILE, [1, 2, 3], rho, output, bent)
    return b"".join(a + b for a, b in output), proof


def blended(*bent):
    return _shuffle(tuple(map(ref.add, PILE[0], PILE[1])), bent)


def shifted(on_first, on_second):
    a, b = PILE[0]
    return _shuffle((ref.dot([1, on_first], [a, ref.G]), ref.dot([1, on_second], [b, ref.G])))


SHUFFLES = {
    "V1": partial(blended, "C_b", "responses"),
    "V2": partial(blended, "C_b", "v", "responses"),
    "V3": partial(blended, "responses"),
    "V4": partial(shifted, 1, 0),
    "V5": partial(shifted, 0, 1),
}
