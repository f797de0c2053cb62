import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paizhuo.p2p.crypto.box import box_key, box_secret, check_box_key, seal, unseal
from paizhuo.p2p.crypto.errors import Invalid
from support.crypto import CTX, OTHER_CONTEXTS, SEED, refused

PRIVATE = box_secret(bytes(32), CTX)
PUBLIC = box_key(PRIVATE)
BOX = seal(SEED, CTX, PUBLIC, b"shares")
FIELD = 2**255 - 19
LOW_ORDER = [
    0,
    1,
    FIELD - 1,
    325606250916557431795983626356110631294008115727848805560023387167927233504,
    39382357235489614581723060781553021112529911719440698176882885853963445705823,
]
NOT_REDUCED = [FIELD, FIELD + 1, FIELD + 9, int.from_bytes(PUBLIC, "little") + 2**255]


@settings(max_examples=25)
@given(st.binary())
def test_a_box_opens_to_what_was_sealed(plain):
    box = seal(SEED, CTX, PUBLIC, plain)
    assert len(box) == len(plain) + 48
    assert unseal(PRIVATE, CTX, box) == plain


def test_no_two_boxes_share_a_sender_key():
    # The nonce is fixed, so a repeat would reuse a key stream.
    boxes = [seal(SEED, ctx, PUBLIC, b"shares") for ctx in [CTX, *OTHER_CONTEXTS]]
    boxes += [
        seal(SEED[::-1], CTX, PUBLIC, b"shares"),
        seal(SEED, CTX, box_key(SEED), b"shares"),
        seal(SEED, CTX, PUBLIC, b"others"),
    ]
    assert boxes[0] == BOX
    assert len({box[:32] for box in boxes}) == len(boxes)


@pytest.mark.parametrize("ctx", OTHER_CONTEXTS)
def test_a_box_needs_its_own_context_and_secret(ctx):
    with refused("box"):
        unseal(PRIVATE, ctx, BOX)
    with refused("box"):
        unseal(box_secret(bytes(32), ctx), CTX, BOX)


def test_a_changed_or_cut_box_does_not_open():
    for at in range(len(BOX)):
        for box in [BOX[:at], BOX[:at] + bytes([BOX[at] ^ 0x80]) + BOX[at + 1 :]]:
            with refused("box"):
                unseal(PRIVATE, CTX, box)


@pytest.mark.parametrize(
    "key",
    [
        b"",
        PUBLIC[:31],
        PUBLIC + b"\x00",
        *(u.to_bytes(32, "little") for u in LOW_ORDER + NOT_REDUCED),
    ],
    ids=bytes.hex,
)
def test_an_unusable_key_is_refused(key):
    with refused("box-key"):
        check_box_key(key)
    with refused("box-key"):
        seal(SEED, CTX, key, b"shares")
    with refused("box"):
        unseal(PRIVATE, CTX, key + BOX[32:])


@given(st.binary(min_size=32, max_size=32))
def test_a_key_that_passes_the_check_can_be_sealed_to(key):
    try:
        check_box_key(key)
    except Invalid:
        with refused("box-key"):
            seal(SEED, CTX, key, b"")
    else:
        assert len(seal(SEED, CTX, key, b"")) == 48


@given(st.binary() | st.binary(min_size=32, max_size=32), st.binary() | st.binary(min_size=48))
def test_any_other_secret_and_box_are_invalid(secret, box):
    with refused("box" if len(secret) == 32 else "box-key"):
        unseal(secret, CTX, box)
