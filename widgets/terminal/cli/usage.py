"""Finding the command in a command line, and its help and usage errors in the reader's language.

Typer has English built into both, so they are made here from what it knows of each command.
"""

import os
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Any

import typer
from typer.core import TyperGroup

from paizhuo.engine import Event, Problem
from paizhuo.engine.game import tidy
from paizhuo.widgets.terminal.cli.process import Output

BARE = "open"
"""The command that runs when none is named."""
_SHARED = {"--json": "", "--lang": "LANGUAGE", "--listen": "ADDRESS"}
_HELP = ("--help", "-h")


def split_shared(args: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """Take out the options that every command has. They say how to report any later error."""
    shared, rest = {}, []
    words = iter(args)
    for word in words:
        option, equals, value = word.partition("=")
        if word == "--":
            rest += [word, *words]
        elif word == "--json":
            shared[word] = ""
        elif _SHARED.get(option):
            shared[option] = value if equals else next(words, "")
        else:
            rest.append(word)
    return shared, rest


def apply_shared(shared: dict[str, str]) -> None:
    """Both go into the environment, where child processes and kernels find them too."""
    if (language := shared.get("--lang")) is not None:
        if tidy(language).replace("_", "-").partition("-")[0] not in ("en", "zh"):
            raise Problem("cli.usage.language", value=language)
        os.environ["PAIZHUO_LANG"] = tidy(language)
    if (listen := shared.get("--listen")) is not None:
        from paizhuo.p2p.net.addresses import listen_address

        if not listen:
            raise Problem("cli.usage.needs-value", name="--listen")
        os.environ["PAIZHUO_LISTEN"] = listen_address(listen)


def run(app: typer.Typer, args: list[str], out: Output) -> int:
    group = typer.main.get_command(app)
    assert isinstance(group, TyperGroup)
    commands = group.commands
    if args[:1] == ["help"]:
        args = [*args[1:2], "--help"]
    name, args = _find_command(args, commands)
    command = commands[name]
    if set(_HELP) & set(args):
        _show_help(name, commands, out)
        return 0
    program = "paizhuo" if name == BARE else f"paizhuo {name}"
    context = typer.Context(command, obj=out, help_option_names=[])
    if why := _read_params(context, args):
        raise Problem("cli.usage.see-help", why=why, program=program)
    with context:
        code: int = command.invoke(context)
    return code


def _read_params(context: typer.Context, args: list[str]) -> Problem | None:
    """Fill in the context, or say what is amiss.

    Every value is text or a flag, or has a callback that reads it. So Typer's own conversion is
    left out: it loads Pydantic, the slowest import that `score` would have.
    """
    try:
        given, extra, _ = context.command.make_parser(context).parse_args(args)
    except typer.TyperException as error:
        return _reword(error)
    for param in context.command.params:
        assert param.name
        value = given.get(param.name)
        if value in (None, ()):
            if param.required:
                about = Event(f"cli.option.{getattr(param, 'help', '')}")
                return Problem("cli.usage.missing", name=param.metavar, about=about)
            value = param.default
        elif param.callback:
            value = param.callback(context, param, value)
        context.params[param.name] = list(value) if isinstance(value, tuple) else value
    return Problem("cli.usage.extra", value=" ".join(extra)) if extra else None


def _find_command(args: list[str], commands: Mapping[str, Any]) -> tuple[str, list[str]]:
    """The first word that is neither an option nor an option's value, and all the others."""
    valued = {
        option
        for command in commands.values()
        for param in command.params
        if param.metavar
        for option in param.opts
        if option.startswith("-")
    }
    for index, word in enumerate(args):
        if word.startswith("-") or (index and args[index - 1] in valued):
            continue
        if tidy(word) in commands:
            return tidy(word), args[:index] + args[index + 1 :]
        choices = [name for name in commands if name != BARE]
        if close := get_close_matches(tidy(word), choices, 1):
            raise Problem("cli.usage.command-close", value=word, close=close)
        raise Problem("cli.usage.command", value=word, choices=choices)
    return BARE, args


def _reword(error: typer.TyperException) -> Problem:
    """Typer keeps most of its error classes private, so they are told apart by what they carry."""
    option = getattr(error, "option_name", None)
    if close := getattr(error, "possibilities", None):
        return Problem("cli.usage.option-close", value=option, close=sorted(close))
    if hasattr(error, "possibilities"):
        return Problem("cli.usage.option", value=option)
    if option:
        key = "cli.usage.needs-value" if "requires" in error.message else "cli.usage.no-value"
        return Problem(key, name=option)
    return Problem("cli.usage.other", why=error.format_message())


def _show_help(name: str, commands: Mapping[str, Any], out: Output) -> None:
    """A parameter's `help` is its key under `cli.option`."""
    from rich.padding import Padding
    from rich.table import Table

    from paizhuo.widgets.games.console.styler import plain_console

    words, console = out.words, plain_console()
    line = ["paizhuo", "[COMMAND]" if name == BARE else name]
    arguments, options = [], []
    for param in (param for param in commands[name].params if not param.hidden):
        about = words(f"cli.option.{param.help}")
        if param.default and param.metavar:
            about += words("cli.help.default", value=param.default)
        if param.param_type_name == "argument":
            line.append(param.metavar if param.required else f"[{param.metavar}]")
            arguments.append((param.metavar, about))
        else:
            options.append((f"{', '.join(param.opts)} {param.metavar or ''}", about))
    for option, metavar in {**_SHARED, "--help": ""}.items():
        options.append((f"{option} {metavar}", words(f"cli.option.{option[2:]}")))
    others = [(each, words(f"cli.command.{each}")) for each in commands if name == BARE != each]

    console.print(words("cli.help.usage", line=" ".join([*line, "[OPTIONS]"])), style="bold")
    console.print(Padding(words(f"cli.command.{name}"), (1, 0, 0, 0), expand=False))
    sections = {"commands": others, "arguments": arguments, "options": options}
    width = max(len(left) for rows in sections.values() for left, _ in rows)
    for title, rows in sections.items():
        if rows:
            grid = Table.grid(padding=(0, 2))
            grid.add_column(style="cyan", width=width)
            grid.add_column(overflow="fold")
            for row in rows:
                grid.add_row(*row)
            console.print("\n" + words(f"cli.help.{title}"), style="bold")
            console.print(Padding(grid, (0, 0, 0, 2), expand=False))
    console.print("\n" + words("cli.help.example", line=words(f"cli.example.{name}")))
