"""What changed between an old report and a new one."""

from collections.abc import Iterator

from .report import Report, Result

BROKE, UNTESTED, DIGITS, FIXED = "Broke", "No longer tested", "Lost digits", "Fixed"
REGRESSIONS = (BROKE, UNTESTED, DIGITS)
_BADNESS = {"untested": 0, "pass": 0, "warn": 1, "known": 2, "fail": 2}
_NOTICEABLE_DIGITS = 2


def changes(old: Report, new: Report) -> dict[str, list[str]]:
    before, after = ({each.requirement: each for each in report.results} for report in (old, new))
    found: dict[str, list[str]] = {kind: [] for kind in (*REGRESSIONS, FIXED)}
    for name, result in (before | after).items():
        # A protocol requirement is listed only when it is broken.
        absent = Result(
            name, "", result.level, "pass" if name.startswith("protocol.") else "untested"
        )
        for kind, detail in _change(
            before.get(name, absent), after.get(name, absent), same_cases(old, new)
        ):
            found[kind].append(f"{name}: {detail}")
    return {kind: lines for kind, lines in found.items() if lines}


def same_cases(old: Report, new: Report) -> bool:
    """Digits differ from case to case, so they are compared only on the same ones."""
    first, second = ((each.seed, each.cases_per_check, each.logitcheck) for each in (old, new))
    return first == second


def _change(old: Result, new: Result, same_cases: bool) -> Iterator[tuple[str, str]]:
    verdicts = f"{old.verdict} → {new.verdict}"
    if new.verdict == "untested":
        if old.verdict != "untested":
            yield UNTESTED, f"{verdicts} ({next(iter(new.unjudged), 'it was not selected')})"
    elif _BADNESS[new.verdict] > _BADNESS[old.verdict]:
        yield BROKE, verdicts + f" ({new.diagnosis})" * bool(new.diagnosis)
    elif _BADNESS[new.verdict] < _BADNESS[old.verdict]:
        yield FIXED, verdicts
    elif new.diagnosis and new.diagnosis != old.diagnosis:
        yield BROKE, f"now fails as {new.diagnosis}, and did as {old.diagnosis or 'no named fault'}"
    elif same_cases and new.verdict == "pass":
        if new.unsupported > old.unsupported:
            yield UNTESTED, f"{new.unsupported} cases are unsupported, and {old.unsupported} were"
        if old.digits and new.digits is not None and old.digits - new.digits >= _NOTICEABLE_DIGITS:
            yield DIGITS, f"{old.digits:g} → {new.digits:g}"
