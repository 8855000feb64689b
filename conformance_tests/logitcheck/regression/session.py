"""A run with all that surrounds it. The command line, Python and pytest all come through here."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ..errors import CannotCheck
from ..files import to_json, write_whole
from ..protocol.candidate import Candidate
from ..reports.report import Report
from ..reports.saved import save_cases
from ..running.known import NOW_PASSES, Known, load_known, settle, update_known
from .options import Options, read_options

if TYPE_CHECKING:
    from ..running.examination import Examination, Progress
    from ..running.settings import Settings


def run(candidate: Any = None, **options: Any) -> Report:
    """Check a candidate, with the options of `logitcheck run` as keywords.

    `candidate` is a bundled adapter, a `.py` file or a module's name; or a module itself, which
    then runs in this process with no time limit. For a program, give `command`.
    """
    with Session(read_options({"candidate": candidate, **options})) as session:
        report = session.run()
    session.write(report)
    return report


class Session:
    """Use it in a `with` block. Its runs share one process of the candidate."""

    def __init__(self, options: Options) -> None:
        self.options, self._settings = options, options.settings
        self.known: Known = {}
        if options.known and (options.known.exists() or not options.update_known):
            self.known = load_known(options.known)
        self._candidate = None if options.answers else _start(options)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: Any) -> None:
        if self._candidate:
            self._candidate.__exit__(*details)

    def run(self, only: Sequence[str] = (), progress: "Progress" = lambda *_: None) -> Report:
        options = self.options
        settings = replace(self._settings, only=tuple(only) or self._settings.only)
        report = self._report(settings, progress)
        if self._candidate:
            self._ask_as_recorded(report, settings, progress)
        if options.known and options.update_known:
            changes = update_known(options.known, report)
            report.notes.append(f"{options.known}: {', '.join(changes) or 'nothing to change'}.")
            self.known = load_known(options.known)
            settle(report, self.known)
        if options.saved:
            self.save(report, options.saved)
        return report

    def save(self, report: Report, folder: Path) -> None:
        """The counterexamples of the problems that are not known."""
        try:
            save_cases(report, self._candidate.launch if self._candidate else None, folder)
        except CannotCheck as error:
            report.notes.append(f"The counterexamples were not saved: {error}.")

    def write(self, report: Report) -> None:
        if self.options.json:
            write_whole(self.options.json, to_json(report))
        if self.options.junit:
            from ..reports.junit import junit

            write_whole(self.options.junit, junit(report))
        if self.options.html:
            from ..reports.html import page

            write_whole(self.options.html, page([report]).encode())

    def _report(self, settings: "Settings", progress: "Progress") -> Report:
        # Imported only now, so that the harness and the candidate load side by side.
        from ..running.runner import report_on

        report = report_on(self._examination(settings), progress, self.known)
        settle(report, self.known)
        return report

    def _ask_as_recorded(self, report: Report, settings: "Settings", progress: "Progress") -> None:
        """Other cases may miss a known failure. It is fixed only if its own cases pass too."""
        passing: dict[tuple[int, int | None], list[str]] = defaultdict(list)
        for name in (name for name, how in report.outdated.items() if how == NOW_PASSES):
            passing[self.known[name].seed, self.known[name].cases].append(name)
        passing.pop((settings.seed, settings.cases), None)
        for (seed, cases), names in passing.items():
            only = () if any(name.startswith("protocol.") for name in names) else tuple(names)
            again = self._report(replace(settings, only=only, seed=seed, cases=cases), progress)
            failed = {
                r.requirement: r for r in again.results if r.failed and r.requirement in names
            }
            for problem in again.problems:
                problem.requirements = [name for name in problem.requirements if name in failed]
                report.problems += [problem] * bool(problem.requirements)
            report.results = list(({r.requirement: r for r in report.results} | failed).values())
        settle(report, self.known)

    def _examination(self, settings: "Settings") -> "Examination":
        from ..cases.shapes import drawn_shapes
        from ..running.examination import Examination
        from ..running.stored import saved_trials

        options = self.options
        if self._candidate is None:
            from ..vectors.answers import examine_answers

            assert options.answers
            return examine_answers(options.answers, options.vectors, settings)
        drawn_shapes(settings.seed)  # While the candidate starts.
        stored, notes = saved_trials(options.saved, self._candidate) if options.saved else ([], [])
        examination = Examination(self._candidate, settings, stored)
        examination.notes += notes
        return examination


def _start(options: Options) -> Candidate:
    if isinstance(options.candidate, str | None):
        return Candidate(options.launch, options.timeout)
    from ..protocol.in_process import in_process

    if options.python or options.command:
        raise CannotCheck("a module runs in this process, so takes no `python` or `command`")
    return in_process(lambda: options.candidate, str(options.launch.candidate))
