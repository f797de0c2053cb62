"""`doctor`: what was found of this machine's network, and of the way to one table."""

from rich.text import Text

from paizhuo.p2p.net.doctor import examine, examine_phones
from paizhuo.widgets.games.console.layout import grid
from paizhuo.widgets.games.console.styler import BAD, GOOD
from paizhuo.widgets.terminal.cli.process import Output


def run(out: Output, code: str | None, at: str | None) -> int:
    findings = examine(code, at)
    if not (code or at):  # Phones call this machine, not the table that is named.
        findings += examine_phones()
    for each in findings:
        if out.as_json:
            out.emit(ok=each.ok, **out.event_fields(each.event))
        else:
            line = grid("left", "left")
            line.add_row(
                Text("✓", GOOD) if each.ok else Text("✗", BAD), out.styler.tell(each.event)
            )
            out.show(line)
    return 0 if all(each.ok for each in findings) else 1
