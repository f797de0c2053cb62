"""`check`: a game held to the engine's contract, and played over the real protocol."""

import traceback

from paizhuo.engine import Event
from paizhuo.engine.contract import CHECKS, Broken, check_game, samples
from paizhuo.p2p import Sandbox, load_game
from paizhuo.widgets.terminal.cli.process import Output


def run(out: Output, spec: str) -> int:
    game = load_game(spec)

    def say(key: str, detail: str = "", /, **params: object) -> None:
        fields = out.event_fields(Event(key, params))
        if out.as_json:
            out.emit(ok=key == "engine.contract.kept", **fields, detail=detail)
        else:
            out.write("\n".join([fields["text"], *(f"    {line}" for line in detail.splitlines())]))

    breaches = check_game(game)
    for promise, seats, rules, error in breaches:
        lines = (
            [str(error)]
            if isinstance(error, Broken)
            else traceback.format_exception(error, limit=-3)
        )
        say(
            "engine.contract.broken",
            "".join(lines),
            seats=seats,
            rules=dict(rules),
            promise=promise,
        )
    if breaches:
        return 1
    if Sandbox(game, game.seats[0], hands=2, seed=0).run().verdict != "sound":
        say("engine.contract.match")
        return 1
    say(
        "engine.contract.kept",
        game=out.words(game.title),
        checks=len(CHECKS),
        tables=len(samples(game)),
    )
    return 0
