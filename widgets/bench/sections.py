"""The benchmark's sections, and the command that runs them."""

import argparse
import os
import platform
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.metadata import PackageNotFoundError, version
from typing import NamedTuple

import psutil

from paizhuo.engine import Problem
from paizhuo.engine.games import GAMES
from paizhuo.p2p.net.addresses import LOOPBACK
from paizhuo.widgets.bench import commands, dealing, engines, loopback, scale
from paizhuo.widgets.bench.figures import Figure, at_most, scaled
from paizhuo.widgets.cli.process import Output, exit_code, signals_raise, use_utf8
from paizhuo.widgets.words import Words


class Section(NamedTuple):
    run: Callable[[float], Iterable[Figure]]
    """Its argument multiplies the rounds, hands or tables."""
    needs: tuple[str, ...] = ()
    """Distributions that paizhuo does not depend on."""


def _repaint(effort: float) -> Iterator[Figure]:
    from paizhuo.widgets.bench import repaint

    try:
        results = repaint.measure(scaled(2, effort))
    except FileNotFoundError as missing:
        raise Problem("bench.no-browser", why=str(missing)) from None
    for result in results:
        clicks = {"median": result.median, "clicks": len(result.clicks)}
        if result.what in GAMES:
            widgets = {"fewest": min(result.widgets), "most": max(result.widgets)}
            aim = at_most(100, result.median)
            yield Figure("bench.repaint", aim, game=result.what, **clicks, **widgets)
        else:
            yield Figure("bench.repaint-bare", **clicks)


SECTIONS = {
    "deal": Section(dealing.beside_mentalpoker, ("mentalpoker", "ecdsa")),
    "limit": Section(dealing.beside_the_limit),
    "hand": Section(loopback.beside_its_cryptography),
    "playouts": Section(engines.beside_rlcard, ("rlcard",)),
    "count": Section(engines.beside_mahjong, ("mahjong",)),
    "waiting": Section(loopback.waiting),
    "start-up": Section(commands.start_up),
    "classroom": Section(scale.classroom),
    "long-match": Section(scale.long_match),
    "repaint": Section(_repaint, ("playwright",)),
    "bots": Section(commands.bots),
}


def _parser(words: Words) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(f"python -m {__package__}", description=words("bench.about"))
    about = words("bench.option.sections", choices=list(SECTIONS))
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=about)
    about = words("bench.option.effort")
    parser.add_argument("--effort", type=float, default=1, metavar="X", help=about)
    parser.add_argument("--json", action="store_true", help=words("cli.option.json"))
    return parser


def _versions(names: Iterable[str]) -> list[str]:
    """Of the packages that the sections need, all of which must be there before any begins."""
    found = [f"Python {platform.python_version()}"]
    for name in names:
        if name not in SECTIONS:
            raise Problem("bench.no-section", name=name, choices=list(SECTIONS))
        for needed in SECTIONS[name].needs:
            try:
                found.append(f"{needed} {version(needed)}")
            except PackageNotFoundError:
                raise Problem("bench.not-installed", section=name, package=needed) from None
    return found


def _report(out: Output, names: Sequence[str], effort: float) -> None:
    def tell(figure: Figure, section: str | None = None) -> None:
        if out.as_json:
            out.emit(section=section, **figure.fields())
        else:
            out.write(("  " if section else "") + figure.text(out.words))

    if not 0 < effort <= 5:  # A classroom opens 40 tables at most.
        raise Problem("bench.effort", value=effort)
    machine = {"system": platform.platform(terse=True), "cores": os.cpu_count()}
    tell(Figure("bench.machine", **machine, versions=_versions(names)))
    for name in names:
        if not out.as_json:
            out.write(f"\n{name}")
        for figure in SECTIONS[name].run(effort):
            tell(figure, name)
        tell(Figure("bench.load", load=psutil.getloadavg()[0]), name)


def main(args: Sequence[str] | None = None) -> int:
    use_utf8()
    out = Output(sys.stdout, as_json=False)
    options = _parser(out.words).parse_intermixed_args(args)
    out.as_json = options.json
    os.environ["PAIZHUO_LISTEN"] = LOOPBACK
    try:
        with signals_raise():
            _report(out, options.sections or list(SECTIONS), options.effort)
    except Problem as problem:
        out.fail(problem)
        return 2
    except KeyboardInterrupt as interrupt:
        return exit_code(interrupt)
    return 0
