"""Signed messages in brief, and the case against a cheat."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from paizhuo.p2p.status import Conviction, Standing
from paizhuo.widgets.labs.exhibit import grid
from paizhuo.widgets.scenes.markup import Child, Node, h
from paizhuo.widgets.scenes.pieces import name, say
from paizhuo.widgets.text.words import Words, printable

Message: TypeAlias = Mapping[str, Any]
Log: TypeAlias = Callable[[int], Sequence[Message]]
_SHOWN = 16


def _datum(words: Words, value: object) -> Node:
    if isinstance(value, bool):
        value = words("room.yes" if value else "room.no")
    text = printable(str(value))
    return h("span", "data", text if len(text) <= _SHOWN else f"{text[:_SHOWN]}…")


def said(words: Words, messages: Iterable[Message]) -> Node:
    def row(message: Message) -> list[Child]:
        body = message["body"]
        fields = [
            h("div", "", h("span", "quiet", words(f"room.part.{field}")), " ", _datum(words, value))
            for field, value in body.items()
            if field != "kind" and value not in ("", None, [])
        ]
        step = words("lab.step", number=message["step"], kind=body["kind"])
        return [step, name(words, message["seat"]), fields, _datum(words, message["signature"])]

    heads = [words(f"lab.log.{column}") for column in ("step", "who", "says", "signature")]
    return grid(heads, map(row, messages))


def evidence(caught: Conviction, log: Log) -> list[Message]:
    """The message that convicted a seat, after any earlier one that it contradicts."""
    now, kind, reason = caught.step.number, caught.step.kind, caught.reason

    def signed(step: int) -> list[Message]:
        return [message for message in log(step) if message["seat"] == caught.seat]

    if reason.code == "table.cheat.two-faced":
        return [message for message in signed(now) if message["step"] == reason.params["step"]][-2:]
    if kind == "accept":
        return [*log(now - 1), *log(now)]
    earlier: list[Message] = []
    if "step" in reason.params:
        earlier = signed(reason.params["step"])
        if earlier and earlier[0]["body"]["kind"] == "seal":
            earlier += signed(reason.params["step"] + 1)
    elif kind == "unseal":
        earlier = signed(now - 1)
    elif kind == "reveal":
        before = (message for step in reversed(range(now)) for message in signed(step))
        earlier = [next(message for message in before if message["body"]["kind"] == "commit")]
    return earlier + [message for message in signed(now) if message not in earlier]


def case(
    words: Words, standing: Standing, verdicts: Mapping[int, int | None], shown: Sequence[Message]
) -> Child:
    """The charge, each honest seat's own finding, and the signed evidence."""
    caught = standing.conviction
    assert caught
    findings = [
        h("li", "", words("lab.case.finds", seat=seat, cheat=cheat))
        for seat, cheat in verdicts.items()
        if seat not in (caught.seat, standing.cheater) and cheat is not None
    ]
    where = {"hand": caught.step.hand, "number": caught.step.number, "kind": caught.step.kind}
    return [
        h(
            "div",
            "notice wrong stack",
            h("p", "title", words("lab.case.caught", seat=standing.cheater, **where)),
            h("p", "", say(words, caught.reason)),
        ),
        h("ul", "good", findings),
        h(
            "section",
            "booth",
            h("h3", "caption-line", words("lab.case.evidence")),
            said(words, shown),
        ),
    ]
