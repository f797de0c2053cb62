"""The one error that verifiers raise."""


class Invalid(Exception):
    """Bytes from a peer failed a check. `check` names which, as listed in docs/proofs.md."""

    def __init__(self, check: str) -> None:
        super().__init__(check)
        self.check = check
