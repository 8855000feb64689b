"""`logitcheck prove`."""

from typing import Annotated

import typer

from ..errors import CannotCheck
from ..running.settings import suggestion

_BY_HAND = (
    "Proved by hand only, in the specification: that A exists and is nonsingular at every size, "
    "that nested columns are necessary for a new baseline, and when a maximum exists."
)


def prove(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[ID]...", help="By default all.")
    ] = None,
) -> None:
    """Machine-check the specification's identities, and reject a false twin of each."""
    from rich.text import Text

    from ..proofs import PROOFS
    from ..reports.terminal import STYLES, Terminal
    from ..reports.text import console

    for name in set(names or ()) - PROOFS.keys():
        raise CannotCheck(f"{name} is no proof.{suggestion(name, set(PROOFS))}")
    terminal, outcomes = Terminal(console()), []
    for proof in map(PROOFS.__getitem__, names or PROOFS):
        outcomes.append(outcome := proof.check())
        style = STYLES["pass" if outcome == "proved" else "fail"]
        terminal.say(
            Text.assemble((outcome, style), " ", (proof.id, "bold"), f": {proof.statement}")
        )
        route = "through the reference's code" if proof.through_code else "on the formula"
        twin = f" False twin rejected: {proof.twin}." * (outcome == "proved")
        terminal.say(f"Scope: {proof.scope}; {route}.{twin}", 2, "dim")
    terminal.say(f"\n{outcomes.count('proved')} of {len(outcomes)} proved. {_BY_HAND}")
    if {"refuted", "twin not rejected"} & set(outcomes):
        raise typer.Exit(1)
    if "needs z3" in outcomes:
        raise CannotCheck("the proofs for all n and K need z3. Run: pip install z3-solver")
    if "undecided" in outcomes:
        raise CannotCheck("some claims were not decided, so they are not proved")
