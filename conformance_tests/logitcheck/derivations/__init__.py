"""Exact worked examples: a setting, the topics derived from it, and one document."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from logitcheck_reference import ModelError

from ..errors import CannotCheck
from ..files import load_toml
from ..running.settings import suggestion
from ..specification import Example, examples
from .document import Document, Section, Step, sentence
from .exercises import exercise
from .givens import Givens
from .setting import Setting, read_setting
from .topics import TOPICS, fitting_topics, require_all_used


def example(
    source: str | os.PathLike[str] | None = None, *, seed: int | None = None, **setting: Any
) -> Document:
    """A named example, or your own from a TOML file or keywords. With `seed`, a fresh exercise.

    The result renders in Jupyter, and `render(format)` gives it as text.
    """
    try:
        if isinstance(source, str) and source in examples():
            if setting or seed is not None:
                raise CannotCheck(f"{source} is a fixed example, and takes no further settings")
            return _named(examples()[source])
        fields = (_from_file(source) if source else {}) | setting
        own = read_setting(fields if seed is None else fields | {"seed": seed})
        require_all_used(own)
        if own.seed is not None:
            return exercise(own, own.seed)
        return Document(own.title or "A worked example", _sections(own))
    except ModelError as error:
        raise CannotCheck(str(error)) from None


def _from_file(source: str | os.PathLike[str]) -> dict[str, Any]:
    path = Path(source)
    if not (path.suffix.lower() == ".toml" or path.is_file()):
        raise CannotCheck(
            f"{source} is no example and no file.{suggestion(str(source), set(examples()))} "
            "`logitcheck example --list` names them all."
        )
    if not (setting := load_toml(path, exact_decimals=True)):
        raise CannotCheck(f"{source} holds no settings")
    return setting


def _sections(setting: Setting) -> list[Section]:
    givens = Givens(setting)
    sections: list[Section] = []
    for topic in map(TOPICS.__getitem__, setting.topics or fitting_topics(setting)):
        stated = [step for section in sections for step in section.steps if step.given]
        steps = [step for step in topic.derive(givens) if step not in stated]
        sections.append(Section(topic.title, steps))
    return sections


def _named(named: Example) -> Document:
    sections = [
        section for each in named.derivations for section in _sections(_setting_of(named, each))
    ]
    if named.question:
        question, answer = ([Step(sentence("{}", text))] for text in (named.question, named.answer))
        sections = [Section("Question", question), Section("Answer", answer), *sections]
    return Document(named.title, sections)


def _setting_of(named: Example, derivation: Mapping[str, Any]) -> Setting:
    """A derivation takes its numbers from the cases that it lists, which the checks use too."""
    own = dict(derivation)
    shared = {k: v for at in own.pop("cases", ()) for k, v in named.cases[at].args.items()}
    return read_setting({k: v for k, v in shared.items() if k in Setting.__struct_fields__} | own)
