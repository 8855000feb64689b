"""Judging a file of replies, with the same judge and diagnosis as a running candidate."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..cases.axes import ARGUMENT_AXES, PER_LOGIT
from ..cases.case import Case
from ..checks import Check, Identity
from ..checks.check import Trial
from ..errors import CannotCheck
from ..operations import OPERATIONS
from ..protocol.messages import Conventions, Reply
from ..protocol.translation import Translation, admits
from ..reports.report import NO_REPLY, Question
from ..running.examination import Examination
from ..running.replay import checked, read_case
from ..running.settings import Settings
from ..running.stored import Stored, owner, stored_trial
from .files import MANIFEST, Posed, load_manifest, load_vectors
from .recording import Recording, read_replies

_ALL_REFUSED = "it answers no valid input either"


def examine_answers(file: Path, folder: Path | None, settings: Settings) -> Examination:
    folder = folder or (file.parent if (file.parent / MANIFEST).is_file() else Path("vectors"))
    replies, manifest = read_replies(file), load_manifest(folder)
    vectors = {name: load_vectors(folder, name, Posed) for name in manifest.operations}
    asked = {0, *(vector.id for each in vectors.values() for vector in each)}
    if strays := [number for number in replies if number not in asked]:
        raise CannotCheck(
            f"{len(strays):,} replies in {file} answer nothing in {folder}, the first with the id "
            f"{strays[0]}. Were they made from other vectors? Name those with --vectors"
        )
    recording = Recording(file, manifest, replies.get(0))
    selected = {each.id for each in settings.selected()}
    stored: list[Stored] = []
    unjudged: dict[Check, Counter[str]] = defaultdict(Counter)
    for operation in (name for name in recording.hello.operations if name in vectors):
        if operation not in OPERATIONS:
            continue
        own = [each for each in vectors[operation] if not selected.isdisjoint(each.requirements)]
        valid = [replies.get(each.id) for each in vectors[operation] if not each.refuse]
        refuses_all = valid and not any(reply and reply.is_answer for reply in valid)
        for vector, reply in _to_judge(own, replies):
            check = owner(operation, vector.requirements[0])
            if reply is None or (refuses_all and vector.refuse and reply.error is not None):
                unjudged[check][_ALL_REFUSED if reply else NO_REPLY] += 1
                continue
            stored.append(_trial(operation, vector, recording))
            recording.add(stored[-1][1].questions[0][1], reply)
    settings = replace(settings, seed=manifest.seed, cases=manifest.cases)
    return _OfAnswers(recording, settings, stored, unjudged)


def _to_judge(
    vectors: Sequence[Posed], replies: Mapping[float, Reply]
) -> Iterator[tuple[Posed, Reply | None]]:
    """Of the forms of one question, those that were taken, or else one that was not."""
    forms = defaultdict(list)
    for vector in vectors:
        forms[vector.alternative_to or vector.id].append((vector, replies.get(vector.id)))
    for pairs in forms.values():
        taken = [(vector, reply) for vector, reply in pairs if reply and reply.unsupported is None]
        yield from taken
        if not taken:
            yield min(pairs, key=lambda pair: pair[1] is not None)


def _trial(operation: str, vector: Posed, recording: Recording) -> Stored:
    """The limits in the file are not trusted: the oracle works them out again."""
    hello = recording.hello
    try:
        case = read_case(Question(operation, vector.args, vector.refuse), hello)
        case = _untranslated(case, hello.conventions)
        expected = checked(case, hello)
    except CannotCheck as error:
        raise CannotCheck(f"the vector {vector.id} of `{operation}` is damaged: {error}") from None
    check, trial = stored_trial(vector.requirements, case)
    return check, replace(trial, figures=expected)


def _untranslated(case: Case, conventions: Conventions) -> Case:
    if conventions.coefficients == "logit":
        return case
    back = Translation(case, conventions).back
    names = case.args.keys() & ARGUMENT_AXES.keys() - set(PER_LOGIT)
    return case.but(**{name: back(case[name], ARGUMENT_AXES[name]) for name in names})


class _OfAnswers(Examination):
    """No case can be drawn afresh, so a diagnosis is confirmed on the other recorded ones."""

    def __init__(
        self,
        recording: Recording,
        settings: Settings,
        stored: Sequence[Stored],
        unjudged: Mapping[Check, Counter[str]],
    ) -> None:
        super().__init__(recording, settings, stored)
        covered = {check for check, _ in stored} | unjudged.keys()
        self.checks = [check for check in self.checks if check not in covered]
        for check, reasons in unjudged.items():
            for reason, count in reasons.items():
                self._skip(check, reason, count)
        if missing := sum(reasons[NO_REPLY] for reasons in unjudged.values()):
            self.notes.append(
                f"{missing:,} requests have no reply. Answer each, if only with `unsupported`; or "
                "list the operations that you offer in a reply to `hello`, or with --only."
            )

    def size(self, check: Check) -> int:
        return len(self.stored.get(check, ()))

    def trials(
        self, check: Check, conventions: Conventions | None = None, fresh: int = 0
    ) -> Iterator[Trial]:
        if not fresh:
            return iter(self.stored.get(check, ()))
        related = [each for each in self.stored if each.operation is check.operation]
        related.sort(key=lambda each: each.name != check.name)
        trials = (trial for each in related for trial in self.stored[each])
        return (t for t in trials if not conventions or admits(conventions, t.questions[0][1]))

    def _why_no_case(self, check: Check) -> str:
        if isinstance(check, Identity):
            return "an identity needs a running candidate"
        return "the vectors have no case for it"
