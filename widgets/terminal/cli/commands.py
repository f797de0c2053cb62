"""Every command's parameters. Each imports what it needs when it runs, so that all start fast."""

from contextlib import redirect_stdout
from typing import Annotated

import typer
from typer import Context

from paizhuo.p2p import limits
from paizhuo.widgets.terminal.cli import options as o
from paizhuo.widgets.terminal.cli.options import typed_path
from paizhuo.widgets.terminal.cli.usage import BARE

# Help comes from the catalogues: see `usage`.
app = typer.Typer(add_completion=False)


@app.command(BARE)
def open_in_browser(no_browser: o.NoBrowser = False) -> int:
    from paizhuo.widgets.web.launch import open_table

    return open_table(browser=not no_browser)


@app.command()
def learn(
    folder: Annotated[str | None, o.argument("DIR", "folder")] = None,
    no_browser: o.NoBrowser = False,
    copy_only: Annotated[bool, o.flag("copy-only")] = False,
) -> int:
    from paizhuo.widgets.jupyter.learn import learn

    return learn(
        folder=typed_path(folder) if folder else None, browser=not no_browser, copy_only=copy_only
    )


@app.command()
def play(
    context: Context,
    game: o.Game,
    seats: Annotated[int | None, o.number("seats", about="play-seats")] = None,
    hands: o.Hands = 2,
    bot: o.Bots = None,
    rule: o.Rules = None,
    timer: o.Timer = None,
    name: o.Name = None,
    auto: o.Auto = False,
    hints: Annotated[bool, typer.Option("--hints", hidden=True)] = True,
) -> int:
    from paizhuo.widgets.terminal.cli import tables

    bots = bot or []
    seats = (len(bots) + (not auto) if len(bots) > 1 else 4) if seats is None else seats
    terms = {"seats": seats, "hands": hands, "rules": o.house_rules(rule), "timer": timer}
    options = {"hints": hints, "lan": False, "accept": False}
    return tables.host(context.obj, game, name, seats - 1, bots, auto, **terms, **options)


@app.command()
def host(
    context: Context,
    game: o.Game,
    seats: o.Seats = 4,
    bots: Annotated[int | None, o.number("bots")] = None,
    bot: o.Bots = None,
    hands: o.Hands = 2,
    rule: o.Rules = None,
    timer: o.Timer = None,
    hints: o.Hints = False,
    port: o.Port = 0,
    name: o.Name = None,
    auto: o.Auto = False,
    patience: o.Patience = None,
    no_lan: o.NoLan = False,
) -> int:
    from paizhuo.widgets.terminal.cli import tables

    terms = {"seats": seats, "hands": hands, "rules": o.house_rules(rule), "timer": timer}
    options = {"hints": hints, "port": port, "patience": patience, "lan": not no_lan}
    return tables.host(context.obj, game, name, bots, bot or [], auto, **terms, **options)


@app.command()
def join(
    context: Context,
    code: Annotated[list[str], o.argument("CODE", "code")],
    at: o.At = None,
    watch: Annotated[bool, o.flag("watch")] = False,
    name: o.Name = None,
    auto: o.Auto = False,
    bot: o.AutoBot = None,
    port: o.Port = 0,
    no_accept: o.NoAccept = False,
    patience: o.Patience = None,
    no_lan: o.NoLan = False,
) -> int:
    from paizhuo.widgets.terminal.cli import tables

    options = {"port": port, "accept": not no_accept, "patience": patience, "lan": not no_lan}
    player = bot or (tables.DEFAULT_BOT if auto else None)
    return tables.join(context.obj, " ".join(code), name, player, at=at, watch=watch, **options)


@app.command()
def resume(
    context: Context,
    journal: Annotated[str | None, o.argument("JOURNAL", "journal")] = None,
    name: Annotated[str | None, o.text("name", "NAME", "resume-name")] = None,
    auto: o.Auto = False,
    bot: o.AutoBot = None,
    no_accept: o.NoAccept = False,
    patience: o.Patience = None,
) -> int:
    from paizhuo.widgets.terminal.cli import tables

    player = bot or (tables.DEFAULT_BOT if auto else None)
    options = {"patience": patience, **({"accept": False} if no_accept else {})}
    return tables.resume(
        context.obj, typed_path(journal) if journal else None, name, player, **options
    )


@app.command()
def classroom(
    context: Context,
    game: o.Game,
    tables: Annotated[int, o.number("tables", 1, 40)] = 4,
    seats: o.Seats = 4,
    hands: o.Hands = 2,
    rule: o.Rules = None,
    timer: o.Timer = None,
    hints: o.Hints = False,
    port: Annotated[int, o.number("port", 0, 65535, metavar="P", about="first-port")] = 0,
) -> int:
    from paizhuo.widgets.terminal.cli.classroom import run

    terms = {"seats": seats, "hands": hands, "rules": o.house_rules(rule), "timer": timer}
    return run(context.obj, game, tables, port, hints=hints, **terms)


@app.command()
def demo(
    context: Context,
    game: o.Game,
    seats: o.Seats = 4,
    hands: Annotated[int | None, o.number("hands", 1, limits.HANDS, about="demo-hands")] = None,
    cheat: Annotated[str | None, o.text("cheat", "KIND")] = None,
    record: Annotated[str | None, o.text("record", "FILE")] = None,
    bot: Annotated[list[str] | None, o.text("bot", "BOT", "seat-bots")] = None,
    rule: o.Rules = None,
) -> int:
    from paizhuo.widgets.terminal.cli.demo import run

    target = typed_path(record) if record else None
    return run(context.obj, game, seats, hands, cheat, target, bot or [], o.house_rules(rule))


@app.command()
def verify(
    context: Context, file: o.Record, expect: Annotated[str | None, o.text("expect", "SEAL")] = None
) -> int:
    from paizhuo.widgets.terminal.cli import records

    return records.verify(context.obj, typed_path(file), expect)


@app.command()
def replay(
    context: Context,
    file: o.Record,
    seat: Annotated[int | None, o.number("seat")] = None,
    hand: Annotated[int | None, o.number("hand", 1)] = None,
    review: Annotated[bool, o.flag("review")] = False,
) -> int:
    from paizhuo.widgets.terminal.cli import records

    return records.replay(context.obj, typed_path(file), seat, hand, review)


@app.command()
def score(
    context: Context,
    hand: Annotated[list[str] | None, o.argument("HAND", "cards")] = None,
    rule: o.Rules = None,
) -> int:
    from paizhuo.widgets.terminal.cli import cases

    return cases.score(context.obj, hand, o.house_rules(rule))


@app.command()
def answers(
    context: Context,
    case: Annotated[list[str] | None, o.argument('"PLAYS / HAND"', "case")] = None,
    rule: o.Rules = None,
) -> int:
    from paizhuo.widgets.terminal.cli import cases

    return cases.answers(context.obj, case, o.house_rules(rule))


@app.command()
def simulate(
    context: Context,
    game: o.Game,
    hands: Annotated[int, o.number("hands", 1, 10**7, about="simulate-hands")] = 1000,
    seed: Annotated[str, o.text("seed", "S")] = "0",
    bot: Annotated[list[str] | None, o.text("bot", "BOT", "entrants")] = None,
    rule: o.Rules = None,
) -> int:
    from paizhuo.widgets.terminal.cli.simulate import run

    return run(context.obj, game, bot or [], hands, seed, o.house_rules(rule))


@app.command()
def report(
    context: Context,
    files: Annotated[list[str], o.argument("FILE...", "progress")],
    output: Annotated[str | None, o.text("output", "FILE")] = None,
) -> int:
    from paizhuo.widgets.terminal.cli.report import report

    paths, target = list(map(typed_path, files)), typed_path(output) if output else None
    with redirect_stdout(context.obj.stream):
        return report(files=paths, output=target, as_json=context.obj.as_json)


@app.command()
def doctor(
    context: Context,
    code: Annotated[list[str] | None, o.argument("CODE", "doctor-code")] = None,
    at: o.At = None,
) -> int:
    from paizhuo.widgets.terminal.cli.doctor import run

    return run(context.obj, " ".join(code) if code else None, at)
