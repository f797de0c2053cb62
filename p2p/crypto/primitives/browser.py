"""The primitives in a browser: libsecp256k1 as WebAssembly, and the noble libraries.

Each function keeps the contract of its namesake in `native`. The other half of this module is in
widgets/web/runtime/recipe, and the loader registers it as `paizhuo_primitives`.
"""

import hmac
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import paizhuo_primitives as _js
from pyodide.ffi import to_js

Parsed: TypeAlias = bytes
"""A point of secp256k1 other than the identity: x, then y."""

_FIELD = 2**256 - 2**32 - 977
_CAPACITY = _js.input.length // 96
_input_part, _read_output = _js.input.subarray, _js.output.to_bytes


def _call(function: Any, operands: list[bytes]) -> Parsed | None:
    if len(operands) > _CAPACITY:
        parts = _call(function, operands[:_CAPACITY]), _call(function, operands[_CAPACITY:])
        return add([part for part in parts if part is not None])
    data = b"".join(operands)
    _input_part(0, len(data)).assign(data)
    return _read_output() if function(len(operands)) else None


_parse, _multiply_generator, _sum_secret, _sum_public, add = (
    partial(_call, getattr(_js.secp256k1, name))
    for name in ("parse", "multiply_generator", "sum_secret", "sum_public", "add")
)


def parse(data: bytes) -> Parsed | None:
    return _parse([data])


def serialize(point: Parsed) -> bytes:
    return bytes([2 + point[-1] % 2]) + point[:32]


def negate(point: Parsed) -> Parsed:
    return point[:32] + (_FIELD - int.from_bytes(point[32:])).to_bytes(32)


def multiply_generator(scalar: bytes) -> Parsed | None:
    return _multiply_generator([scalar])


def sum_secret(terms: list[tuple[bytes, Parsed]]) -> Parsed | None:
    return _sum_secret([scalar + point for scalar, point in terms])


def sum_public(terms: list[tuple[bytes, Parsed]]) -> Parsed | None:
    return _sum_public([scalar + point for scalar, point in terms])


def _noble(function: Any, *arguments: bytes) -> Any:
    """Call with bytes as arrays, and return an array as bytes."""
    result = function(*map(to_js, arguments))
    return result if result is None or isinstance(result, bool) else result.to_bytes()


def ed25519_key(secret: bytes) -> tuple[bytes, Callable[[bytes], bytes]]:
    def sign(message: bytes) -> Any:
        return _noble(_js.ed25519Sign, secret, message)

    return _noble(_js.ed25519Public, secret), sign


ed25519_holds = partial(_noble, _js.ed25519Holds)
x25519 = partial(_noble, _js.x25519)
encrypt = partial(_noble, _js.encrypt)
decrypt = partial(_noble, _js.decrypt)


def hkdf(digest: str, material: bytes, size: int, info: bytes, salt: bytes) -> bytes:
    key = hmac.digest(salt, material, digest)
    derived, block, number = b"", b"", 0
    while len(derived) < size:
        number += 1
        block = hmac.digest(key, block + info + bytes([number]), digest)
        derived += block
    return derived[:size]
