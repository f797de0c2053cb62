"""A TOY log of who paid whom, kept plain, signed, or signed and chained."""

import secrets
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from paizhuo.engine import Problem
from paizhuo.lessons.trust.toy import digest
from paizhuo.p2p.crypto.errors import Invalid
from paizhuo.p2p.crypto.primitives import SigningKey, verify

Guard: TypeAlias = Literal["plain", "signed", "chained"]
YOU, MEI, BEN = range(3)
_PAYMENTS = (MEI, YOU, 3), (YOU, BEN, 5), (BEN, MEI, 2), (YOU, MEI, 4), (BEN, YOU, 1)


@dataclass(frozen=True)
class Line:
    """A payment by its author, or with no `payee`, the author's word that the log ends here."""

    author: int
    payee: int | None
    amount: int
    follows: str = ""
    signature: bytes = b""

    @property
    def text(self) -> str:
        return f"{self.author} {self.payee} {self.amount} {self.follows}"


class Ledger:
    """The log as a forger has it, who holds the key of `YOU` and no other."""

    def __init__(self, guard: Guard) -> None:
        self.guard = guard
        self._keys = [SigningKey(secrets.token_bytes(32)) for _ in (YOU, MEI, BEN)]
        self.lines: list[Line] = []
        for author, payee, amount in (*_PAYMENTS, (MEI, None, 0)):
            line = Line(author, payee, amount, self._head(len(self.lines)))
            self.lines.append(self._signed(line))
        self.true_balance = self.balance

    @property
    def balance(self) -> int:
        return sum(
            line.amount * ((line.payee == YOU) - (line.author == YOU)) for line in self.lines
        )

    def change(self, index: int, amount: int) -> None:
        line = replace(self.lines[index], amount=amount)
        self.lines[index] = self._signed(line) if line.author == YOU else line

    def check(self) -> None:
        """Raise at the first line that a stranger with the three public keys would refuse."""
        for index, line in enumerate(self.lines):
            if self.guard != "plain":
                try:
                    verify(self._keys[line.author].public, line.text.encode(), line.signature)
                except Invalid:
                    raise Problem("lab.log.bad-signature", line=index + 1) from None
            if line.follows != self._head(index):
                raise Problem("lab.log.broken", line=index + 1)
        if not self.lines or self.lines[-1].payee is not None:
            raise Problem("lab.log.no-end")

    def _head(self, index: int) -> str:
        return digest(self.lines[index - 1].text) if index and self.guard == "chained" else ""

    def _signed(self, line: Line) -> Line:
        if self.guard == "plain":
            return line
        return replace(line, signature=self._keys[line.author].sign(line.text.encode()))
