"""Click's commands, with their help and usage errors in the reader's language.

A command's help is `cli.command.NAME` in the catalogues. A parameter's is `cli.option.NAME`, unless
an option's `help` gives another last part.
"""

from difflib import get_close_matches

import click

from paizhuo.engine import Event, Problem
from paizhuo.engine.game import tidy
from paizhuo.widgets.terminal.cli.process import Output

BARE = "open"
"""The command that runs when none is named."""


class Command(click.Command):
    """A command whose usage errors are `Problem`s, and whose help comes from the catalogues."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        program = "paizhuo" if self.name == BARE else f"paizhuo {self.name}"
        ctx.allow_extra_args = True  # Click would refuse them in English.
        try:
            if not (extra := super().parse_args(ctx, args)):
                return extra
            why = Problem("cli.usage.extra", value=" ".join(extra))
        except click.UsageError as error:
            why = _reworded(error, self)
        raise Problem("cli.usage.see-help", why=why, program=program)

    def get_help(self, ctx: click.Context) -> str:
        """Laid out by Rich, since Click takes a Chinese character to be one column wide."""
        from rich.padding import Padding
        from rich.table import Table

        from paizhuo.widgets.games.console.styler import plain_console

        out: Output = ctx.obj
        words, console, program = out.words, plain_console(), ctx.find_root().command
        assert isinstance(program, Program)
        line = ["paizhuo", "[COMMAND]" if self.name == BARE else str(self.name)]
        others = program.named if self.name == BARE else []
        commands = [(name, words(f"cli.command.{name}")) for name in others]
        arguments, options = [], []
        for param in (*self.params, *program.params):
            about, metavar = words.tell(_about(param)), param.metavar or ""
            if metavar and isinstance(param.default, int | str) and param.default:
                about += words("cli.help.default", value=param.default)
            if isinstance(param, click.Argument):
                line.append(metavar if param.required else f"[{metavar}]")
                arguments.append((metavar, about))
            else:
                options.append((f"{param.opts[0]} {metavar}", about))
        options.append(("--help", words("cli.option.help")))
        sections = {"commands": commands, "arguments": arguments, "options": options}
        width = max(len(left) for rows in sections.values() for left, _ in rows)
        with console.capture() as text:
            console.print(words("cli.help.usage", line=f"{' '.join(line)} [OPTIONS]"), style="bold")
            console.print("\n" + words(f"cli.command.{self.name}"))
            for title in filter(sections.get, sections):
                grid = Table.grid(padding=(0, 2))
                grid.add_column(style="cyan", width=width)
                grid.add_column(overflow="fold")
                for row in sections[title]:
                    grid.add_row(*row)
                console.print("\n" + words(f"cli.help.{title}"), style="bold")
                console.print(Padding(grid, (0, 0, 0, 2), expand=False))
            console.print("\n" + words("cli.help.example", line=words(f"cli.example.{self.name}")))
        return text.get().rstrip()


class Program(click.Group):
    """Takes its own options from anywhere on the line, and passes the rest to the command."""

    command_class = Command
    allow_interspersed_args = True
    ignore_unknown_options = True

    @property
    def named(self) -> list[str]:
        return [name for name in self.commands if name != BARE]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            raise _reworded(error, self) from None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str, click.Command, list[str]]:
        """The command is the first word that is neither an option nor an option's value."""
        if args[0] == "help":
            args = [*args[1:2], "--help"]
        valued = {option for command in self.commands.values() for option in _valued(command)}
        for index, word in enumerate(args):
            if word.startswith("-") or (index and args[index - 1] in valued):
                continue
            if (name := tidy(word)) in self.commands:
                return name, self.commands[name], args[:index] + args[index + 1 :]
            if close := get_close_matches(name, self.named, 1):
                raise Problem("cli.usage.command-close", value=word, close=close)
            raise Problem("cli.usage.command", value=word, choices=self.named)
        return BARE, self.commands[BARE], args


def _valued(command: click.Command) -> list[str]:
    """The options that take a value."""
    options = (param for param in command.params if isinstance(param, click.Option))
    return [name for option in options if not option.is_flag for name in option.opts]


def _about(param: click.Parameter) -> Event:
    name = getattr(param, "help", None) or str(param.name).replace("_", "-")
    return Event(f"cli.option.{name}")


def _reworded(error: click.UsageError, command: click.Command) -> Problem:
    match error:
        case click.NoSuchOption(option_name=name, possibilities=close) if close:
            return Problem("cli.usage.option-close", value=name, close=sorted(close))
        case click.NoSuchOption(option_name=name):
            return Problem("cli.usage.option", value=name)
        case click.BadOptionUsage(option_name=name):
            key = "cli.usage.needs-value" if name in _valued(command) else "cli.usage.no-value"
            return Problem(key, name=name)
        case click.MissingParameter(param=click.Parameter() as param):
            return Problem("cli.usage.missing", name=param.metavar, about=_about(param))
    return Problem("cli.usage.other", why=error.format_message())
