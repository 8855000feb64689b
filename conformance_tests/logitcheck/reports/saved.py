"""A counterexample in a file of its own, to be asked again."""

import contextlib
import hashlib
import re
from pathlib import Path

import msgspec
from platformdirs import user_cache_path

from ..errors import CannotCheck
from ..files import load_json, to_json, write_whole
from ..protocol.launch import Launch, bundled
from .report import Question, Report

SAVED_FORMAT = 1


class SavedCase(msgspec.Struct, kw_only=True):
    format: int = SAVED_FORMAT
    requirement: str
    diagnosis: str | None = None
    candidate: str
    """As it was typed after `logitcheck run`."""
    launch: str
    """The key under which the machine that found it remembers how to start the candidate."""
    question: Question
    earlier: list[Question] = []


def save_cases(report: Report, launch: Launch | None, folder: Path) -> None:
    """A file for each problem that is not known, named for the candidate and a requirement."""
    problems = [problem for problem in report.problems if problem.verdict != "known"]
    if not problems or launch is None:
        return
    key, name = _remember(launch), report.candidate.name
    for problem in problems:
        requirement, example = problem.requirements[0], problem.counterexample
        saved = SavedCase(
            requirement=requirement,
            diagnosis=problem.diagnosis,
            candidate=str(launch),
            launch=key,
            question=example.question,
            earlier=example.earlier,
        )
        digest = hashlib.sha256(msgspec.json.encode(example.question)).hexdigest()[:6]
        stem = re.sub(r"[^A-Za-z0-9_]+", "-", name).strip("-")[:40] or "candidate"
        path = folder / f"{stem}-{requirement}-{digest}.json"
        write_whole(path, to_json(saved))
        problem.saved = str(path)


def load_saved(path: Path) -> SavedCase:
    return load_json(path, SavedCase, "a saved logitcheck case", SAVED_FORMAT)


def _record(key: str) -> Path:
    return user_cache_path("logitcheck") / "candidates" / f"{key}.json"


def _remember(launch: Launch) -> str:
    located = msgspec.structs.replace(launch, folder=str(Path(launch.folder or "").absolute()))
    record = msgspec.json.encode(located)
    key = hashlib.sha256(record).hexdigest()[:32]
    # Without the record, `replay` asks for the candidate: no reason to fail the run.
    with contextlib.suppress(CannotCheck):
        write_whole(_record(key), record)
    return key


def recall(saved: SavedCase) -> Launch:
    """A file may come from a stranger, so nothing is started that this user has not run before."""
    if saved.candidate in bundled():
        return Launch(saved.candidate)
    if saved.launch.isalnum() and _record(saved.launch).is_file():
        return msgspec.json.decode(_record(saved.launch).read_bytes(), type=Launch)
    raise CannotCheck(
        "this case was found elsewhere, and a file is never trusted to start a program. "
        f"Name the candidate after the file. There it was: {saved.candidate}"
    )
