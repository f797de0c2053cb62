"""Tossing a coin by message: in the open, hashed, salted, and with a loser who may leave."""

from collections import Counter
from functools import partial

from paizhuo.engine import Problem
from paizhuo.lessons.trust.toy import digest
from paizhuo.widgets.labs.exhibit import Exhibit, Guessing
from paizhuo.widgets.scenes.form import Form
from paizhuo.widgets.scenes.markup import Child, button, h


class Hasher(Exhibit):
    """A field that shows the hash of whatever is typed into it."""

    def set_up(self) -> None:
        self._form = Form(text="wood" if self.name == "hash" else "")

    def draw(self) -> Child:
        field = self._form.text("text", self.words("lab.hash.text"), maxlength=200)
        return self.place("lab.hash.title", field, h("p", "figure", digest(self._form["text"])))


class Toss(Hasher, Guessing):
    """Mei speaks first, and the learner wins by matching her."""

    needed = 5

    def set_up(self) -> None:
        super().set_up()
        self._toss()

    def _toss(self) -> None:
        self._bit = self._rng.randrange(2)
        salt = f" {self._rng.randbytes(16).hex()}" if self.name == "salted-coin" else ""
        self._sealed = f"{self._bit}{salt}"

    def _say(self, bit: int) -> None:
        hers, sealed = self._bit, self._sealed
        self._toss()
        code = "lab.coin.said" if self.name == "open-coin" else "lab.coin.opened"
        self.guessed(bit == hers, code, yours=bit, text=sealed, digest=digest(sealed))

    def draw(self) -> Child:
        hashed = self.name != "open-coin"
        message = h("p", "figure", digest(self._sealed) if hashed else self._sealed)
        bits = [button(f"say:{b}", partial(self._say, b), "button big", str(b)) for b in (0, 1)]
        return h(
            "div",
            "places",
            self.place("lab.coin.hers", message),
            hashed and super().draw(),
            self.place("lab.coin.yours", h("div", "row", bits), self.score()),
        )


class WalkAway(Exhibit):
    """Mei has opened her coin, so the learner knows the result before she does."""

    needed = 5

    def set_up(self) -> None:
        self._tally: Counter[str] = Counter()
        # The first toss is lost, so that luck alone cannot pass.
        self._yours, self._hers = self._rng.sample((0, 1), 2)

    def _finish(self, result: str) -> None:
        self._tally[result] += 1
        self._yours, self._hers = self._rng.randrange(2), self._rng.randrange(2)
        self.tell(f"lab.walk.{result}")
        if self.task and result == "lost":
            self._tally.clear()
            self._hers = 1 - self._yours
            raise Problem("lab.walk.again")
        if self.task and self._tally["won"] >= self.needed:
            self.succeed()

    def draw(self) -> Child:
        words, tally = self.words, self._tally
        result = "won" if self._yours == self._hers else "lost"
        leaving = "void" if self.name == "walk" else "lost"
        choices = [
            self.button("open", partial(self._finish, result), "primary"),
            self.button("walk", partial(self._finish, leaving)),
        ]
        counts = {kind: tally[kind] for kind in ("won", "lost", "void")}
        return [
            h(
                "div",
                "places",
                self.place("lab.walk.hers", h("p", "figure", str(self._hers))),
                self.place("lab.walk.yours", h("p", "figure", str(self._yours))),
            ),
            h("div", "row spaced", h("div", "row", choices), words("lab.walk.tally", **counts)),
        ]
