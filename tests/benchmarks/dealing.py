"""Keys, proved shuffles and the deal: beside `mentalpoker`, and beside the bare multiplications."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import mul
from statistics import median
from typing import Any
from unittest.mock import patch

from btclib_secp256k1 import ffi, lib
from btclib_secp256k1.context import ctx

from benchmarks.deal import DEALT, deal
from benchmarks.figures import Figure, Work, at_least, at_most, race, ratios, scaled
from paizhuo.engine.four_colours.cards import DECK
from paizhuo.p2p.crypto.primitives import native

PUBLIC, SECRET, BASE = (
    "secp256k1_ec_pubkey_tweak_mul",
    "secp256k1_ecdh",
    "secp256k1_ec_pubkey_create",
)


def multiplications(work: Callable[[], object]) -> dict[str, int]:
    """How often `work` calls each of the library's three ways to multiply."""
    calls: Counter[str] = Counter()

    class Counting:
        def __getattr__(self, name: str) -> Any:
            def counted(*arguments: Any) -> Any:
                calls[name] += 1
                return getattr(lib, name)(*arguments)

            return counted if name in (PUBLIC, SECRET, BASE) else getattr(lib, name)

    with patch.object(native, "lib", Counting()):
        work()
    return {name: calls[name] for name in (PUBLIC, SECRET, BASE)}


def bare(name: str, calls: int) -> Work:
    """Calls of one C function on random scalars, with every argument made beforehand."""
    point, out = ffi.new("secp256k1_pubkey *"), ffi.new("unsigned char[64]")
    lib.secp256k1_ec_pubkey_create(ctx, point, os.urandom(32))
    scalars = [os.urandom(32) for _ in range(calls)]
    if name == SECRET:
        copy_xy = lib.btclib_secp256k1_ecdh_hash_function_xy
        arguments: list[Any] = [(ctx, out, point, k, copy_xy, ffi.NULL) for k in scalars]
    else:
        arguments = [(ctx, point, k) for k in scalars]
    function = getattr(lib, name)
    return lambda: sum(function(*each) for each in arguments)  # Each returns 1 if it worked.


def _ours(peers: int) -> int:
    deal(peers)
    return 1


def _theirs(dealers: Sequence[Any]) -> int:
    cards = dealers[0].new_deck
    for dealer in dealers:
        cards = dealer.shuffle(cards)
    for dealer in dealers:
        cards = dealer.deal(cards)
    for slot in range(DEALT):
        keys = [dealer.get_card_key(slot) for dealer in dealers]
        dealers[slot % len(dealers)].reveal_card(cards[slot], keys)
    return 1


def beside_mentalpoker(effort: float) -> Iterator[Figure]:
    from ecdsa.ellipticcurve import GMPY
    from mentalpoker import DealerEC

    # Neither side is timed while it maps the cards to points, which is done once for all hands.
    dealers = [DealerEC(cards=list(range(len(DECK)))) for _ in range(4)]
    deal(2)
    ours, theirs = race([partial(_ours, 4), partial(_theirs, dealers)], scaled(5, effort))
    faster = ratios(theirs, ours)
    aim = at_least(4, faster["ratio"])
    yield Figure(
        "Keys, shuffles and deal for 4 peers: {ours:.2f} s of CPU, and {theirs:.2f} s "
        "for mentalpoker, which proves nothing. Speed: {ratio:.2f}× ({low:.2f} to "
        "{high:.2f}).",
        aim,
        ours=median(ours),
        theirs=median(theirs),
        **faster,
    )
    yield Figure(
        "mentalpoker's arithmetic ran {how}.", how="on gmpy2" if GMPY else "in plain Python"
    )


def beside_the_limit(effort: float) -> Iterator[Figure]:
    for peers, rounds in ((4, 16), (10, 6)):
        counts = multiplications(partial(deal, peers))
        total = sum(counts.values())
        calls = [bare(name, count) for name, count in counts.items()]
        ours, *units = race([partial(_ours, peers), *calls], scaled(rounds, effort))
        public, secret, base = (median(unit) * 1e6 for unit in units)
        yield Figure(
            "{peers} peers: {seconds:.2f} s of CPU for {total:,} multiplications "
            "({public:,} public, {secret:,} constant-time, {base:,} of the generator).",
            peers=peers,
            seconds=median(ours),
            total=total,
            **dict(zip(("public", "secret", "base"), counts.values(), strict=True)),
        )
        plain = ratios(ours, [total * unit for unit in units[0]])
        yield Figure(
            "Over the limit with each at the bare public call's {public:.1f} µs: "
            "{ratio:.2f}× ({low:.2f} to {high:.2f}).",
            at_most(1.3, plain["ratio"]),
            public=public,
            **plain,
        )
        rounds_of_units = zip(*units, strict=True)
        mixed = ratios(ours, [sum(map(mul, counts.values(), each)) for each in rounds_of_units])
        aim = at_most(1.3, mixed["ratio"])
        yield Figure(
            "Over the limit with each at its own call's cost (constant-time {secret:.1f} "
            "µs, generator {base:.1f} µs): {ratio:.2f}× ({low:.2f} to {high:.2f}).",
            aim,
            secret=secret,
            base=base,
            **mixed,
        )
