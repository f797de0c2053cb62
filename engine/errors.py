"""Errors as codes with parameters, which a front end puts into its reader's language."""

from typing import Any


class Problem(Exception):
    """Anything a person should be told about. `code` is a catalogue key, or the text itself."""

    def __init__(self, code: str, /, **params: Any) -> None:
        super().__init__(code)
        self.code = code
        self.params = params

    def __str__(self) -> str:
        details = ", ".join(f"{name}={value!r}" for name, value in self.params.items())
        return f"{self.code} ({details})" if details else self.code


class NotationError(Problem, ValueError):
    """Text that names no card, hand, move, game or house rule."""


class Refusal(Problem):
    """A move that the rules do not allow. `rule` is the id of the rule that it breaks."""

    def __init__(self, rule: str, code: str, /, **params: Any) -> None:
        super().__init__(code, **params)
        self.args = (rule, code)
        self.rule = rule
