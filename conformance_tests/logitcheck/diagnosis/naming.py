"""Finding the fault that reproduces a candidate's answers. A wrong name is worse than none."""

from collections import Counter
from collections.abc import Iterable, Sequence
from enum import Enum
from itertools import islice
from typing import Any

import numpy as np

from logitcheck_reference.structure import Array

from ..cases.case import Case
from ..checks import Identity, Sampled, Sequel, Worked
from ..checks.check import Check
from ..faults import FAULTS, Asked, Fault, Form
from ..faults.fault import Refuses, Signature
from ..judging.answers import Grade, mark
from ..judging.exchange import Exchange, ask, unasked
from ..judging.precision import precision_of
from ..judging.quantity import WHOLE
from ..operations import CHECKS
from ..running.examination import Examination
from ..running.tally import Evidence

_CONFIRMATIONS = 3
_FRESH_TRIALS = 400
_FRESH_CALLS = 24
_ENOUGH = 6
_REFUSAL = "refusal"
Prediction = dict[str, Array] | str | None
"""A form's answer by field, or that it refuses, or None where it does not apply."""


class Match(Enum):
    YES = 1
    NO = 2
    SILENT = 3


def predict(form: Form, case: Case) -> Prediction:
    if case.operation != form.operation or (case.invalid and not form.lenient):
        return None
    try:
        result = form.depart(Asked(case.operation, case.floats))
    except Refuses:
        return _REFUSAL
    except (ArithmeticError, LookupError, ValueError):
        return None
    fields = result if isinstance(result, dict) else {WHOLE: result}
    return {name: np.asarray(value, float) for name, value in fields.items()}


def goes_wrong(form: Form, exchange: Exchange, fields: Iterable[str] | None, grade: Grade) -> bool:
    """Whether the form would fail this case, at `grade` or worse. It needs no reply."""
    predicted = predict(form, exchange.case)
    if not isinstance(predicted, dict) or exchange.case.invalid:
        return predicted is not None
    precision = precision_of(exchange.precision.arithmetic.replace("exact", "float64"))
    names = exchange.expected.keys() & (fields or predicted) & predicted.keys()
    return any(mark(exchange.expected[k], predicted[k], precision).grade >= grade for k in names)


def reproduces(form: Form, exchange: Exchange, fields: Iterable[str] | None = None) -> Match:
    """Whether the form gives the very answer that the candidate got wrong."""
    if exchange.breach or exchange.case.operation != form.operation:
        return Match.NO
    predicted = predict(form, exchange.case)
    if exchange.refusal is not None:
        if predicted == _REFUSAL:
            return Match.YES
        # A mistake may raise an error where the form cannot go on either, or goes wrong.
        troubled = predicted is None or goes_wrong(form, exchange, None, Grade.WRONG)
        return Match.SILENT if troubled else Match.NO
    if predicted is None:
        return Match.SILENT if form.lenient or not exchange.case.invalid else Match.NO
    judged = (name for name in fields or exchange.answer if name in exchange.answer)
    names = [name for name in judged if exchange.marks[name].grade is not Grade.UNJUDGED]
    if isinstance(predicted, str) or not names or not predicted.keys() >= set(names):
        return Match.NO
    if form.signature:
        return _by_signature(form.signature, exchange)
    actual = {name: np.asarray(exchange.answer[name], float) for name in names}
    matches = {_compare(exchange, name, actual[name], predicted[name]) for name in names}
    return next(match for match in (Match.NO, Match.YES, Match.SILENT) if match in matches)


def _by_signature(signature: Signature, exchange: Exchange) -> Match:
    right = {name: np.asarray(quantity.value) for name, quantity in exchange.expected.items()}
    actual = {name: np.asarray(a, float) for name, a in exchange.answer.items() if name in right}
    if any(actual[name].shape != right[name].shape for name in actual):
        return Match.NO
    try:
        borne = signature(Asked(exchange.case.operation, exchange.case.floats), actual, right)
    except (LookupError, ValueError):
        return Match.NO
    return {True: Match.YES, False: Match.NO, None: Match.SILENT}[borne]


def _compare(exchange: Exchange, name: str, actual: Array, predicted: Array) -> Match:
    """YES needs the two to be far closer to each other than to the right answer."""
    if exchange.precision.arithmetic == "float32":
        predicted = predicted.astype(np.float32).astype(float)
    quantity, finite = exchange.expected.get(name), np.isfinite(predicted)
    if not actual.size and not predicted.size:
        return Match.SILENT
    if quantity and quantity.may_be_nan and np.isnan(actual).any() != np.isnan(predicted).any():
        return Match.SILENT
    if actual.shape != predicted.shape or (np.isfinite(actual) != finite).any():
        return Match.NO
    gap = np.abs(actual - predicted)[finite].max(initial=0)
    rounding = max(exchange.precision.slack * 10, 1e-7) * np.abs(predicted[finite]).max(initial=0)
    if quantity is None or quantity.value.shape != actual.shape:
        return Match.YES if gap <= rounding + exchange.precision.slack else Match.NO
    if gap > rounding + 2 * np.max(quantity.radius):
        return Match.NO
    if exchange.marks[name].grade is Grade.RIGHT:
        return Match.SILENT
    if not finite.all() or gap <= np.abs(actual - quantity.value).max() / 100:
        return Match.YES
    within_rounding = gap <= np.max(quantity.should.high - quantity.should.low)
    return Match.SILENT if within_rounding else Match.NO


class Namer:
    """Remembers the forms that it has confirmed, since one cause breaks many requirements."""

    def __init__(self, examination: Examination) -> None:
        self._examination = examination
        self._confirmed: list[Form] = []

    def name(self, failures: Sequence[Evidence]) -> Form | None:
        if known := self.recall(failures, certain=True):
            return known
        suspects = _consistent(_forms_for(failures), failures, needed=1)
        if suspects and (form := self._confirm(suspects, failures[0])):
            self._confirmed.append(form)
            return form
        return None

    def recall(self, failures: Sequence[Evidence], certain: bool = False) -> Form | None:
        """A form that is already confirmed, and that nothing in these failures speaks against."""
        return next(iter(_consistent(self._confirmed, failures, needed=int(certain))), None)

    def extend(self, failures: Sequence[Evidence]) -> Form | None:
        """A confirmed form's twin in another operation, if it reproduces these failures."""
        confirmed = {(form.fault, form.name) for form in self._confirmed}
        twins = [form for form in _forms_for(failures) if (form.fault, form.name) in confirmed]
        return next(iter(_consistent(twins, failures, min(len(failures), _CONFIRMATIONS))), None)

    def _confirm(self, suspects: list[Form], evidence: Evidence) -> Form | None:
        """Ask fresh cases on which a suspect goes wrong, and see whether the candidate follows."""
        check, fields = _source_of_cases(evidence.check), evidence.finding.fields
        grade = evidence.finding.mark.grade
        hits: Counter[Form] = Counter()
        misses: Counter[Form] = Counter()
        calls = 0
        candidate, trials = (
            self._examination.candidate,
            self._examination.trials(check, fresh=_FRESH_TRIALS),
        )
        questions = (question for trial in trials for question in trial.questions[trial.controls :])
        for operation, case in islice(questions, _FRESH_TRIALS):
            if not suspects or calls == _FRESH_CALLS or _settled(suspects, hits):
                break
            question = unasked(candidate, operation, case)
            wrong = [form for form in suspects if goes_wrong(form, question, fields, grade)]
            if not wrong:
                continue
            calls += 1
            exchange = ask(candidate, operation, case)
            if exchange.breach:
                break
            if exchange.worst(fields).grade >= grade:
                matches = {form: reproduces(form, exchange, fields) for form in suspects}
                suspects = [form for form in suspects if matches[form] is not Match.NO]
                hits.update(form for form in suspects if matches[form] is Match.YES)
            elif exchange.worst(fields).grade is Grade.RIGHT:
                misses.update(wrong)
                suspects = [form for form in suspects if misses[form] < _CONFIRMATIONS]
        # A suspect that is wrong where the candidate is right may only overlap with its mistake.
        sure = [
            form
            for form in suspects
            if form.singular or (hits[form] >= _CONFIRMATIONS and 3 * misses[form] <= hits[form])
        ]
        return _best(sure, hits, misses, evidence.finding.exchange)


def resemblance(failures: Sequence[Evidence]) -> list[str]:
    """Faults that give these very answers, though they were not confirmed as the cause."""
    forms = _consistent(_forms_for(failures), failures, needed=_CONFIRMATIONS)
    return list(dict.fromkeys(form.fault.id for form in forms))


def upheld(fault: Fault, failures: Sequence[Evidence]) -> Form | None:
    return next(iter(_consistent(fault.forms, failures, needed=1)), None)


def _forms_for(failures: Sequence[Evidence]) -> list[Form]:
    operation = failures[0].finding.exchange.case.operation
    return [
        form for fault in FAULTS.values() for form in fault.forms if form.operation == operation
    ]


def _consistent(forms: Iterable[Form], failures: Sequence[Evidence], needed: int) -> list[Form]:
    """The forms that no failure contradicts, and that reproduce at least `needed` of them."""

    def accounts_for_all(form: Form) -> bool:
        reproduced = 0
        for evidence in failures:
            match = reproduces(form, evidence.finding.exchange, evidence.finding.fields)
            if match is Match.NO:
                return False
            reproduced += match is Match.YES
        return reproduced >= needed

    return list(filter(accounts_for_all, forms))


def _settled(suspects: Sequence[Form], hits: Counter[Form]) -> bool:
    return len({form.fault for form in suspects}) == 1 and max(hits[f] for f in suspects) >= _ENOUGH


def _best(
    forms: Sequence[Form], hits: Counter[Form], misses: Counter[Form], exchange: Exchange
) -> Form | None:
    """The form that fits best, unless a form of another fault fits as well."""

    def fit(form: Form) -> tuple[Any, ...]:
        whole_answer = reproduces(form, exchange) is Match.YES
        return -misses[form], hits[form], whole_answer, form.signature is None

    best = [form for form in forms if fit(form) == max(map(fit, forms))]
    return best[0] if len({form.fault for form in best}) == 1 else None


def _source_of_cases(check: Check) -> Check:
    """Examples have no fresh cases, and an identity's are not judged one by one.

    A sequel's are so alike that one coincidence would count as many.
    """
    if isinstance(check, Worked | Identity | Sequel):
        return next(c for c in CHECKS if isinstance(c, Sampled) and c.operation is check.operation)
    return check
