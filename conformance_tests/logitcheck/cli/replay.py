"""`logitcheck replay`."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import CannotCheck
from ..protocol.candidate import DEFAULT_TIMEOUT, Candidate
from ..protocol.launch import Launch
from .options import CandidateName, Python, Timeout


def replay(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A case saved by a run.")],
    candidate: CandidateName = None,
    timeout: Timeout = None,
    python: Python = None,
) -> None:
    """Ask a saved failing case again, by default of the candidate that failed it.

    Exit status: 0 if it is now answered rightly, 1 if it is not.
    """
    import msgspec

    from ..judging.answers import Grade
    from ..reports.counterexample import counterexample
    from ..reports.saved import load_saved, recall
    from ..reports.terminal import STYLES, Terminal, describe_candidate
    from ..reports.text import console
    from ..running import replay as replaying

    saved, command = load_saved(file), context.meta["command"]
    launch = Launch(candidate, command) if candidate or command else recall(saved)
    if python:
        launch = msgspec.structs.replace(launch, python=python)
    with Candidate(launch, timeout or DEFAULT_TIMEOUT) as started:
        exchange = replaying.replay(started, saved)
    mark = replaying.mark_for(saved.requirement, exchange)
    if mark.grade is Grade.UNJUDGED:
        raise CannotCheck(f"the case was not judged ({mark.reason})")
    terminal = Terminal(console())
    terminal.say(f"{describe_candidate(started.hello)}; {saved.requirement}", style="bold")
    if mark.grade is Grade.RIGHT:
        terminal.say("The case now passes.", style=STYLES["pass"])
        return
    example = counterexample(exchange, launch)
    example.earlier = saved.earlier
    terminal.counterexample(example)
    terminal.say("The case still fails.", style=STYLES["fail"])
    raise typer.Exit(1)
