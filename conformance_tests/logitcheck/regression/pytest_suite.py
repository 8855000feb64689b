"""The suite as a pytest function. Nothing is registered with pytest, so others pay nothing."""

import warnings
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pytest

from ..errors import CannotCheck
from ..reports.report import Report
from ..reports.terminal import problem_text, why_untested
from ..reports.text import safe
from .options import Options, read_options
from .session import Session

_ANY = "something-is-judged"
_UPDATE = "Edit the known failures, or run: logitcheck run --update-known"


class ShouldWarning(UserWarning):
    """A SHOULD was missed."""


def suite(candidate: Any = None, **options: Any) -> Callable[..., None]:
    """A test with one item for each requirement: `test_conformance = logitcheck.suite(...)`.

    It takes the arguments of `logitcheck.run`. A known failure is an xfail, and what was not
    tested is a skip.
    """
    given = read_options({"candidate": candidate, **options}, Path.cwd())
    if given.update_known:
        raise CannotCheck("tests only read the known failures. Use: logitcheck run --update-known")
    names = [each.id for each in given.settings.selected()]
    key = pytest.StashKey[_Runs]()

    @pytest.mark.parametrize("requirement", [*names, _ANY])
    def test_conformance(requirement: str, request: pytest.FixtureRequest) -> None:
        stash = request.config.stash
        if key not in stash:
            items: list[Any] = request.session.items
            own = (item for item in items if getattr(item, "function", None) is test_conformance)
            stash[key] = _Runs(given, names, {item.callspec.params["requirement"] for item in own})
            request.config.add_cleanup(stash[key].close)
        outcome = stash[key].outcome(requirement)
        outcome()

    return test_conformance


class _Runs:
    """An operation is run when the first of its items is, for all of its items that are chosen."""

    def __init__(self, options: Options, names: list[str], chosen: set[str]) -> None:
        self._options, self._names, self._chosen = options, names, chosen
        self._session: Session | None = None
        self._reports: dict[str, Report] = {}
        self._obstacle = ""

    def close(self) -> None:
        if self._session:
            self._session.__exit__(None)

    def outcome(self, name: str) -> Callable[[], object]:
        try:
            if not self._obstacle:
                return self._any_judged() if name == _ANY else self._of_requirement(name)
        except CannotCheck as error:
            self._obstacle = f"could not be checked: {error}"
        return _failure(self._obstacle)

    def _report(self, name: str) -> Report:
        if name not in self._reports:
            self._session = self._session or Session(self._options)
            operation = name.partition(".")[0]
            siblings = [each for each in self._names if each.startswith(f"{operation}.")]
            only = [each for each in siblings if each in self._chosen] or siblings
            only = only if name in only else [name]
            self._reports |= dict.fromkeys(only, self._session.run(only))
        return self._reports[name]

    def _any_judged(self) -> Callable[[], object]:
        """Skips alone would leave a run green that checked nothing."""
        results = (result for name in self._names for result in self._report(name).results)
        if any(result.verdict != "untested" for result in results):
            return lambda: None
        return _failure("could not be checked: no requirement was tested")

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
