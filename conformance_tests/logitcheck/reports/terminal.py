"""A report for a person at a terminal."""

import json
import shlex
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from io import StringIO

import msgspec
from rich.console import Console
from rich.text import Text

from ..protocol.messages import Hello
from .board import title
from .report import NO_REPLY, NOT_OFFERED, Counterexample, Problem, Report, Result, Table, Verdict
from .text import safe, table_lines

STYLES: dict[Verdict, str] = {
    "pass": "green",
    "warn": "yellow",
    "fail": "bold red",
    "known": "cyan",
    "untested": "dim",
}
_OUTDATED = "Known failures that no longer hold: edit their list, or add --update-known"


class Terminal:
    def __init__(self, console: Console) -> None:
        self._console = console

    def say(self, text: str | Text = "", indent: int = 0, style: str = "") -> None:
        """Prose, wrapped to the terminal's width."""
        prose = Text(safe(text), style) if isinstance(text, str) else text
        for line in _wrapped(prose, self._console, indent):
            self.verbatim(line, indent)

    def verbatim(self, text: str | Text, indent: int = 0) -> None:
        """Lines that must not be wrapped, such as code and rows of numbers."""
        lines = map(Text, safe(text).split("\n")) if isinstance(text, str) else [text]
        for line in lines:
            self._console.print(Text(" " * indent) + line if line else "", soft_wrap=True)

    def tables(self, tables: Iterable[Table], indent: int) -> None:
        for table in tables:
            for line in table_lines(table):
                self.verbatim(line, indent)

    def report(self, report: Report) -> None:
        self.say(f"{describe_candidate(report.candidate)}; seed {report.seed}", style="bold")
        self.say()
        self._operations(report.results)
        for problem in report.problems:
            if problem.verdict != "known":
                self.say()
                self.problem(problem, report.results)
        self._known(report)
        self._untested(report)
        self._summary(report)

    def counterexample(self, example: Counterexample) -> None:
        if example.earlier:
            count = len(example.earlier)
            self.say(f"After {count} earlier request{'s' * (count > 1)} to the same process:", 2)
        self.say(f"Asked `{example.question.operation}` with", 2)
        self.tables(example.given, 4)
        self.say(f"it {example.outcome}", 2)
        self.tables(example.compared, 4)
        if example.log:
            self.say("The end of its log:", 2)
            self.verbatim(example.log, 4)

    def _operations(self, results: Sequence[Result]) -> None:
        counts: dict[str, Counter[Verdict]] = defaultdict(Counter)
        for result in results:
            if NOT_OFFERED not in result.unjudged:
                counts[result.operation][result.verdict] += 1
        width = max(map(len, counts), default=0)
        for operation, count in counts.items():
            self.verbatim(Text(safe(operation).ljust(width + 2)) + _verdicts(count), 2)

    def problem(self, problem: Problem, results: Sequence[Result]) -> None:
        first, *others = problem.requirements
        result = next(result for result in results if result.requirement == first)
        heading = Text(problem.verdict.upper(), STYLES[problem.verdict])
        heading.append(f" {first}", "bold")
        self.say(heading + Text(f": {title(first)} ({result.failed} of {result.judged} cases)"))
        if others:
            self.say(f"With it: {', '.join(others)}", 2)
        if problem.diagnosis:
            self.say(Text("Diagnosis: ") + Text(problem.diagnosis, "bold"), 2)
        for paragraph in filter(None, [problem.explanation, problem.fix and f"Fix: {problem.fix}"]):
            self.say(paragraph, 2)
        if problem.declaration:
            self.say("Its answers are right under a convention that it did not declare.", 2)
            self.say("If the library is meant to work so, put this in ABOUT or in its hello:", 2)
            self.verbatim(f'"conventions": {json.dumps(problem.declaration)}', 4)
        self.say()
        self.counterexample(problem.counterexample)
        if problem.verdict == "fail":
            self.say("For a bug report:", 2)
            self.verbatim(problem.counterexample.snippet, 4)
        if problem.saved:
            self.verbatim(f"To ask again: logitcheck replay {shlex.quote(problem.saved)}", 2)

    def _known(self, report: Report) -> None:
        known = {r.requirement: r.known_reason for r in report.results if r.verdict == "known"}
        for heading, lines in (
            ("Known failures", [f"{name}: {reason}" for name, reason in known.items()]),
            (_OUTDATED, [f"{name} {how}" for name, how in report.outdated.items()]),
        ):
            if lines:
                self.say()
                self.say(heading, style="bold")
                self.say("\n".join(lines), 2)

    def _untested(self, report: Report) -> None:
        absent = [each.operation for each in report.results if NOT_OFFERED in each.unjudged]
        whole: dict[str, list[str]] = defaultdict(list)
        partly: dict[str, list[str]] = defaultdict(list)
        for result in report.results:
            if result.verdict == "untested" and NOT_OFFERED not in result.unjudged:
                whole[why_untested(result)].append(result.requirement)
            elif result.unsupported:
                reason = next(why for why in result.unjudged if why.startswith("unsupported"))
                asked = result.judged + sum(result.unjudged.values())
                partly[reason].append(f"{result.requirement} ({result.unsupported} of {asked})")
        if absent:
            whole["operations that it does not offer"] = list(dict.fromkeys(absent))
        for heading, reasons in ("Not tested", whole), ("Tested only in part", partly):
            if reasons:
                self.say()
                self.say(heading, style="bold")
            for reason, names in reasons.items():
                self.say(f"{reason}:", 2)
                self.say(", ".join(names), 4, "dim")

    def _summary(self, report: Report) -> None:
        self.say()
        for note in report.notes:
            self.say(note)
        count = Counter(result.verdict for result in report.results)
        status = report.status.capitalize()
        if report.status == "conforms" and report.is_partial:
            status += " in what was tested"
        if report.status == "conforms" and count["known"]:
            status += ", but for its known failures"
        style = STYLES["pass" if report.status == "conforms" else "fail"]
        unsupported = f", {report.unsupported:,} unsupported" * bool(report.unsupported)
        cases = f". {report.cases:,} cases judged{unsupported}. Requirements: "
        self.say(Text.assemble((status, style), cases, _verdicts(count), "."))
        if any(problem.verdict != "known" for problem in report.problems):
            self.say("`logitcheck explain ID` shows a requirement or a diagnosis.", style="dim")


def as_text(write: Callable[[Terminal], None]) -> str:
    file = StringIO()
    write(Terminal(Console(file=file, width=100, color_system=None, force_jupyter=False)))
    return file.getvalue().rstrip()


def problem_text(report: Report, requirement: str) -> str:
    problem = next(each for each in report.problems if requirement in each.requirements)
    return as_text(lambda terminal: terminal.problem(problem, report.results))


def why_untested(result: Result) -> str:
    commonest = max(result.unjudged, key=result.unjudged.__getitem__, default="")
    return NO_REPLY if result.lacks_replies else commonest


def describe_candidate(hello: Hello) -> str:
    name = hello.name if hello.version is None else f"{hello.name} {hello.version}"
    return f"{name[:120]} ({declarations(hello)})"


def declarations(hello: Hello) -> str:
    digits = [] if hello.digits is None else [f"claims {hello.digits:g} digits"]
    conventions = [
        f"{key} {value}" for key, value in msgspec.to_builtins(hello.conventions).items()
    ]
    return ", ".join([hello.arithmetic, *digits, *conventions])


def _wrapped(prose: Text, console: Console, indent: int) -> Iterable[Text]:
    for line in prose.wrap(console, max(console.width - indent, 20)):
        line.rstrip()
        yield line


def _verdicts(count: Counter[Verdict]) -> Text:
    parts = [Text(f"{count[name]} {name}", style) for name, style in STYLES.items() if count[name]]
    return Text(", ").join(parts)
