"""`logitcheck explain`."""

from typing import Annotated

import typer

from ..errors import CannotCheck
from ..running.settings import suggestion
from ..specification import SPEC, Requirement, requirements


def explain(
    name: Annotated[
        str | None,
        typer.Argument(metavar="[ID]", help="A requirement, an operation or a named fault."),
    ] = None,
) -> None:
    """Show a requirement or a named fault. With no ID, list them all."""
    from ..reports.terminal import Terminal
    from ..reports.text import console

    terminal = Terminal(console())
    if name in requirements():
        requirement = requirements()[name]
        terminal.say(f"{name} ({requirement.level}): {requirement.title}", style="bold")
        terminal.say(requirement.text)
        terminal.verbatim(f"\nSpecification: {_chapter(requirement)}")
        return
    if listed := [each for each in requirements().values() if name in (None, each.subject)]:
        width = max(len(each.id) for each in listed)
        for each in listed:
            terminal.verbatim(f"{each.id:{width}}  {each.level:6}  {each.title}")
        if name:
            return

    from ..faults import FAULTS

    if name is None:
        terminal.say("\nNamed faults", style="bold")
        terminal.say(", ".join(sorted(FAULTS)))
    elif fault := FAULTS.get(name):
        terminal.say(f"{name} (a named fault)", style="bold")
        terminal.say(f"{fault.explanation}\nFix: {fault.fix}")
        if operations := dict.fromkeys(form.operation for form in fault.forms):
            terminal.say(f"\nRecognised in: {', '.join(operations)}")
    else:
        known = {*FAULTS, *requirements(), *(each.subject for each in requirements().values())}
        raise CannotCheck(
            f"{name} is no requirement, operation or named fault.{suggestion(name, known)} "
            "`logitcheck explain` lists them all."
        )


def _chapter(requirement: Requirement) -> object:
    chapters = sorted((file for file in SPEC.iterdir() if file.name.endswith(".md")), key=str)
    rows = (f"`{requirement.id}` |", f"`{requirement.id}`<br>")
    return next(file for file in chapters if any(row in file.read_text("utf-8") for row in rows))
