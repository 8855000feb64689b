"""The suite as a pytest function. Nothing is registered with pytest, so others pay nothing."""

import os
import sys
import warnings
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pytest

from ..errors import CannotCheck, ShouldWarning
from ..reports.report import Report
from ..reports.terminal import problem_text, why_untested
from ..reports.text import safe
from ..running.known import NOW_PASSES
from .options import Options, nearest_pyproject, read_options
from .session import Session

_WHOLE = "whole-run"
_UPDATE = "Edit the known failures, or run: logitcheck run --update-known"


def suite(candidate: Any = None, **options: Any) -> Callable[..., None]:
    """A test with one item for each requirement: `test_conformance = logitcheck.suite(...)`.

    It takes the arguments of `logitcheck.run`. A known failure is an xfail, and what was not
    tested is a skip. Paths start from the test file's project.
    """
    caller = Path(sys._getframe(1).f_globals.get("__file__", "test")).absolute()
    project = nearest_pyproject(caller.parent)
    root = project.parent if project else Path.cwd()
    given = read_options({"candidate": candidate, **options}, root)
    if given.update_known:
        raise CannotCheck("tests only read the known failures. Use: logitcheck run --update-known")
    names = [each.id for each in given.settings.selected()]
    key = pytest.StashKey[_Runs]()

    @pytest.mark.parametrize("requirement", [*names, _WHOLE])
    def test_conformance(requirement: str, request: pytest.FixtureRequest) -> None:
        stash = request.config.stash
        if key not in stash:
            items: list[Any] = request.session.items
            own = (item for item in items if getattr(item, "function", None) is test_conformance)
            stash[key] = _Runs(given, names, {item.callspec.params["requirement"] for item in own})
            request.config.add_cleanup(stash[key].close)
        with pytest.MonkeyPatch.context() as patch:
            # The candidate's process is to import what the tests can.
            for folder in reversed(request.config.getini("pythonpath")):
                patch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
            outcome = stash[key].outcome(requirement)
        outcome()

    return test_conformance


class _Runs:
    """An operation is run when the first of its items is, for all of its items that are chosen."""

    def __init__(self, options: Options, names: list[str], chosen: set[str]) -> None:
        self._options, self._names, self._chosen = options, names, chosen
        self._session: Session | None = None
        self._reports: dict[str, Report] = {}
        self._stopped = False

    def close(self) -> None:
        if self._session:
            self._session.__exit__(None)

    def outcome(self, name: str) -> Callable[[], object]:
        if self._stopped:
            return partial(pytest.skip, "not tested: the candidate could not be checked")
        try:
            return self._of_whole_run() if name == _WHOLE else self._of_requirement(name)
        except CannotCheck as error:
            self._stopped = True
            return _failure(f"could not be checked: {error}")

    def _report(self, name: str) -> Report:
        if name not in self._reports:
            self._session = self._session or Session(self._options)
            operation = name.partition(".")[0]
            siblings = [each for each in self._names if each.startswith(f"{operation}.")]
            only = [each for each in siblings if each in self._chosen] or siblings
            only = only if name in only else [name]
            self._reports |= dict.fromkeys(only, self._session.run(only))
        return self._reports[name]

    def _of_whole_run(self) -> Callable[[], object]:
        """What no single requirement shows."""
        results = (result for name in self._names for result in self._report(name).results)
        if not any(result.verdict != "untested" for result in results):
            return _failure("could not be checked: no requirement was tested")
        assert self._session
        listed = {name for name in self._session.known if name.startswith("protocol.")}
        if not listed or self._options.only:
            return lambda: None
        seen = {result.requirement for name in self._names for result in self._report(name).results}
        if listed - seen and (passing := listed & self._session.run().outdated.keys()):
            return _failure(f"{', '.join(sorted(passing))} {NOW_PASSES}. {_UPDATE}")
        return lambda: None

    def _of_requirement(self, name: str) -> Callable[[], object]:
        report = self._report(name)
        results = {each.requirement: each for each in report.results}
        result = results[name]
        # The protocol's requirements have no items, so an operation's first item speaks for them.
        protocol = [each for each in results if each.startswith("protocol.")]
        missed: dict[bool, list[str]] = defaultdict(list)
        for each in (name, *protocol * (name == report.only[0])):
            if each in report.outdated:
                missed[True].append(f"{each} {report.outdated[each]}. {_UPDATE}")
            if results[each].verdict in ("fail", "warn"):
                missed[report.counts_as_failure(results[each])].append(_once(report, each))
        if missed[True] or result.lacks_replies:
            return _failure("\n\n".join(dict.fromkeys(missed[True])) or why_untested(result))
        for text in missed[False]:
            warnings.warn(text.partition("\n\n")[0], ShouldWarning, stacklevel=1)
        if result.verdict == "known":
            return partial(pytest.xfail, safe(result.known_reason or ""))
        if result.verdict == "untested":
            return partial(pytest.skip, safe(f"not tested: {why_untested(result)}"))
        return lambda: None


def _once(report: Report, name: str) -> str:
    """One item shows a cause in full, and the others point to it."""
    problem = next(each for each in report.problems if name in each.requirements)
    if name == problem.requirements[0]:
        return problem_text(report, name)
    diagnosis = f" Diagnosis: {problem.diagnosis}" * bool(problem.diagnosis)
    return f"{name} has the same cause as {problem.requirements[0]}.{diagnosis}"


def _failure(text: str) -> Callable[[], object]:
    return partial(pytest.fail, safe(text), pytrace=False)
