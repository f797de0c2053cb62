"""The `paizhuo` command."""

import errno
import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout

import click

from paizhuo.engine import Problem
from paizhuo.widgets.terminal.cli.commands import program
from paizhuo.widgets.terminal.cli.process import (
    CLOSED_PIPE,
    Output,
    exit_code,
    signals_raise,
    use_utf8,
)

__all__ = ["main"]


def main(args: Sequence[str] | None = None) -> int:
    """Run one command line, and return its exit code."""
    use_utf8()
    line = list(sys.argv[1:] if args is None else args)
    out = Output(sys.stdout, as_json="--json" in line)  # Usage errors are JSON too.
    try:
        # Whatever else prints, such as a user's bot, must not get among the JSON.
        with signals_raise(), redirect_stdout(sys.stderr if out.as_json else sys.stdout):
            try:
                # Click's own `main` would exit with 1 on Ctrl-C and on a closed pipe.
                with program.make_context("paizhuo", line, obj=out) as context:
                    code: int = program.invoke(context)
            except click.exceptions.Exit as end:
                code = end.exit_code
            except Problem as problem:
                out.fail(problem)
                code = 2
            out.stream.flush()
            return code
    except KeyboardInterrupt as interrupt:
        return exit_code(interrupt)
    except OSError as error:
        # Windows reports a closed pipe, as it does a bad file name, as an invalid argument.
        invalid = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
        if not (invalid or error.errno == errno.EPIPE):
            print(out.words("cli.system", why=str(error)), file=sys.stderr)
            return 2
        # Python flushes once more as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return CLOSED_PIPE
