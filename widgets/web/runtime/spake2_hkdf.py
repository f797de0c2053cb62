"""All that `spake2` uses of `cryptography`, which a browser lacks. It is served under that name."""

from dataclasses import dataclass
from typing import Literal

from paizhuo.p2p.crypto.primitives import hkdf


class SHA256:
    name: Literal["sha256"] = "sha256"


@dataclass(frozen=True)
class HKDF:
    algorithm: SHA256
    length: int
    salt: bytes
    info: bytes

    def derive(self, material: bytes) -> bytes:
        return hkdf(self.algorithm.name, material, self.length, self.info, self.salt)
