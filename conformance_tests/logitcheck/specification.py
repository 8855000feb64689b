"""The requirements and worked examples, read from the specification's own data."""

import tomllib
from fractions import Fraction
from functools import cache
from importlib.resources import files
from typing import Any, Literal

import msgspec

SPEC = files("logitcheck_spec")
Level = Literal["MUST", "SHOULD"]


class Requirement(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    id: str
    level: Level
    title: str
    text: str

    @property
    def subject(self) -> str:
        """An operation, or `protocol`."""
        return self.id.partition(".")[0]


class ExampleCase(msgspec.Struct, forbid_unknown_fields=True):
    operation: str
    caption: str
    args: dict[str, Any]
    result: Any

    def __post_init__(self) -> None:
        # TOML has no null.
        if nullable := {"coding": "reference", "fit": "form"}.get(self.operation):
            self.args.setdefault(nullable, None)


class Example(msgspec.Struct, forbid_unknown_fields=True):
    title: str
    derivations: list[dict[str, Any]]
    """Settings for `logitcheck example`. `cases` lists those whose arguments it takes over."""
    cases: list[ExampleCase] = []
    question: str = ""
    answer: str = ""


@cache
def requirements() -> dict[str, Requirement]:
    """Every requirement by id. One that is stated for several operations has an id in each."""
    found = []
    for entry in tomllib.loads((SPEC / "requirements.toml").read_text("utf-8"))["requirement"]:
        ids = entry.pop("ids", None) or [entry.pop("id")]
        found += [msgspec.convert({"id": each, **entry}, Requirement) for each in ids]
    return {requirement.id: requirement for requirement in found}


@cache
def examples() -> dict[str, Example]:
    """Every worked example by name. Decimals are read exactly."""
    return {
        file.name.removesuffix(".toml"): msgspec.convert(
            tomllib.loads(file.read_text("utf-8"), parse_float=Fraction), Example
        )
        for file in sorted((SPEC / "examples").iterdir(), key=lambda file: file.name)
    }
