"""The seal: 160 bits that identify a finished match, spelt to be copied by hand."""

import re
from base64 import b32encode
from textwrap import wrap

from paizhuo.engine.game import tidy
from paizhuo.p2p.core.errors import TableError
from paizhuo.p2p.crypto.hashing import h

_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
"""Crockford's base 32, which has no letter that looks like a digit."""
_FROM_STANDARD = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", _ALPHABET)
_LOOK_ALIKES = str.maketrans("OIL", "011")
_LENGTH = 32


def seal_of(head: bytes) -> str:
    """From the chain's last hash, which depends on every step of every table before it."""
    return _grouped(b32encode(h("match-seal", head)[:20]).decode().translate(_FROM_STANDARD))


def read_seal(text: str) -> str:
    """A seal as `seal_of` spells it, however it was cased, spaced or dashed."""
    typed = re.sub(r"[\W_ー]", "", tidy(text)).upper().translate(_LOOK_ALIKES)
    if len(typed) != _LENGTH or not set(typed) <= set(_ALPHABET):
        raise TableError("table.error.seal-form")
    return _grouped(typed)


def _grouped(characters: str) -> str:
    return "-".join(wrap(characters, 4))
