"""Rewrites the generated parts of the specification and the manual: `python .../regenerate.py`.

A test fails when a file differs from what this would write.
"""

import json
import re
import shlex
from collections.abc import Iterator
from fnmatch import fnmatch
from itertools import groupby
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from typer.testing import CliRunner

from logitcheck import example
from logitcheck.cases.case import Case, exact_number, from_json
from logitcheck.cli import app
from logitcheck.operations import OPERATIONS
from logitcheck.protocol.messages import Conventions, Hello, Reply, Request
from logitcheck.protocol.translation import Translation
from logitcheck.reports.report import Report
from logitcheck.reports.saved import SavedCase
from logitcheck.reports.tables import array_table, given_tables
from logitcheck.reports.text import table_lines
from logitcheck.specification import ExampleCase, examples, requirements
from logitcheck.vectors.files import Manifest, Vector, VectorFile

ROOT = Path(__file__).parents[2]
SPEC = ROOT / "spec" / "logitcheck_spec"
BLOCK = re.compile(r"(<!-- (\w+): ([^>]*) -->\n).*?(<!-- end -->)", re.DOTALL)
SCHEMAS = {
    "request": Request,
    "reply": Reply,
    "hello": Hello,
    "report": Report,
    "saved-case": SavedCase,
    "vectors": VectorFile[Vector],
    "vectors-manifest": Manifest,
}


def requirements_block(patterns: str) -> str:
    chosen = [
        each
        for each in requirements().values()
        if any(fnmatch(each.id, pattern) for pattern in patterns.split())
    ]
    lines = ["| Requirement | Level | |", "|---|---|---|"]
    for (level, title, text), same in groupby(chosen, lambda r: (r.level, r.title, r.text)):
        ids = "<br>".join(f"`{each.id}`" for each in same)
        lines.append(f"| {ids} | {level} | **{title}.** {text} |")
    return "\n".join(lines)


def example_block(name: str) -> str:
    named = examples()[name]
    derived = f"[Step by step](derivations.md#{name})."
    if named.question:
        return f"**{named.title}.** {named.question}\n\n*Answer.* {named.answer} {derived}"
    parts = [f"**Example `{name}`: {named.title}.** {derived}"]
    for case in named.cases:
        parts += [case.caption, "\n".join(["```text", *_case_lines(case), "```"])]
    return "\n\n".join(parts)


def derivations() -> str:
    parts = [
        "# Derivations",
        "Each is the output of `logitcheck example NAME`, which checks every equation.",
    ]
    parts += [f"## {name}\n\n```text\n{example(name).render()}```" for name in examples()]
    return "\n\n".join(parts) + "\n"


def gallery_block(arguments: str) -> str:
    """The command, and what it writes."""
    output = (
        CliRunner()
        .invoke(
            app,
            ["example", *shlex.split(arguments), "--format", "markdown"],
            catch_exceptions=False,
        )
        .stdout
    )
    body = re.sub(r"^#", "###", output.partition("\n\n")[2], flags=re.MULTILINE)
    return f"```sh\nlogitcheck example {arguments}\n```\n\n{body}"


def _case_lines(example: ExampleCase) -> Iterator[str]:
    case = Case(example.operation, from_json(example.args))
    translation = Translation(case, Conventions())
    axes = OPERATIONS[case.operation].result
    stated = example.result if isinstance(example.result, dict) else {"result": example.result}
    answers = [
        array_table(
            name, np.array(value, object), [*map(translation.labels, axes[name])], None, _figure
        )
        for name, value in stated.items()
    ]
    for heading, tables in (
        (case.operation, given_tables(case, translation, _figure)),
        ("gives", answers),
    ):
        yield heading
        yield from (f"  {line.plain}" for table in tables for line in table_lines(table))


def _figure(value: Any) -> str:
    """A decimal where that is exact, and otherwise a fraction or a function of one."""
    if isinstance(value, dict):
        function = next(name for name in value if name != "times")
        factor = {1: "", -1: "-"}.get(value.get("times", 1), f"{value.get('times')}·")
        return f"{factor}{function}({_figure(value[function])})"
    number = exact_number(str(value))
    return f"{float(number):g}" if 1000 % number.q == 0 else str(number)


def generated() -> dict[Path, str]:
    render = {
        "requirements": requirements_block,
        "example": example_block,
        "gallery": gallery_block,
    }
    files = {
        path: BLOCK.sub(
            lambda found: f"{found[1]}{render[found[2]](found[3])}\n{found[4]}",
            path.read_text("utf-8"),
        )
        for path in (*SPEC.glob("*.md"), *ROOT.glob("docs/*.md"))
    }
    files[SPEC / "derivations.md"] = derivations()
    for name, kind in SCHEMAS.items():
        schema = {"$schema": "https://json-schema.org/draft/2020-12/schema"} | msgspec.json.schema(
            kind
        )
        files[SPEC / "schemas" / f"{name}.json"] = json.dumps(schema, indent=2) + "\n"
    return files


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, "utf-8")
