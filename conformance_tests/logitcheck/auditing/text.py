"""An audit for a person at a terminal."""

from rich.text import Text

from ..data.summary import described
from ..judging.precision import STANDARD_ERRORS
from ..reports.terminal import STYLES, Terminal
from .report import Audit, Result


def show(audit: Audit, terminal: Terminal) -> None:
    for line in described(audit.data):
        terminal.say(line)
    if audit.reading:
        terminal.say("\nThe export was read as", style="bold")
        for statement in audit.reading.statements:
            terminal.say(statement, 2)
        for other in audit.other_readings:
            terminal.say("Another reading fits as well", style="bold")
            for statement in other.statements:
                if statement not in audit.reading.statements:
                    terminal.say(statement, 2)
    terminal.say()
    for result in audit.results:
        _show_result(result, terminal)
    for note in audit.notes:
        terminal.say(note)
    untested = [each.part for each in audit.results if each.verdict == "untested"]
    caveat = f", but the {' and '.join(untested)} went unchecked" * (
        audit.conforms and bool(untested)
    )
    warned = audit.conforms and any(each.verdict == "warn" for each in audit.results)
    terminal.say(
        f"\n{audit.status.capitalize()}{' with a warning' * warned}{caveat}.", style="bold"
    )


def _show_result(result: Result, terminal: Terminal) -> None:
    line = Text.assemble((f"{result.verdict:9}", STYLES[result.verdict]), result.part)
    if result.digits is not None:
        line += Text(f": {result.digits:.1f} correct digits")
    terminal.verbatim(line)
    if result.failed and (worst := result.worst):
        terminal.say(
            f"{result.failed} of {result.judged + result.unjudged} are off by more than "
            f"{STANDARD_ERRORS} standard errors. The worst, by {worst.standard_errors:.3g}, is "
            f"{worst.label}: {worst.exported:.6g} for {worst.right:.6g}.",
            9,
        )
    if result.explanation:
        terminal.say(result.explanation, 9)
    if result.diagnosis:
        terminal.say(f"Fault: {result.diagnosis} (logitcheck explain {result.diagnosis})", 9)
    if result.rounding > STANDARD_ERRORS:
        terminal.say(f"Rounding could hide an error of {result.rounding:.2g} standard errors.", 9)
    if result.unjudged:
        terminal.say(f"Not checked: {result.unjudged} that are rounded past their scale.", 9)
