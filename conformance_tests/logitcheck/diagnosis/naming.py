"""Finding the fault that reproduces a candidate's answers. A wrong name is worse than none."""

from collections import Counter
from collections.abc import Iterable, Sequence
from enum import Enum
from typing import Any

import numpy as np

from logitcheck_reference.structure import Array

from ..cases.case import Case
from ..checks import Identity, Sampled, Worked
from ..checks.check import Check, Finding
from ..faults import FAULTS, Asked, Form
from ..faults.fault import Refuses
from ..judging.answers import Grade, mark
from ..judging.exchange import Exchange, ask, unasked
from ..judging.precision import precision_of
from ..judging.quantity import WHOLE
from ..operations import CHECKS
from ..running.examination import Examination
from ..running.tally import Evidence

_CONFIRMATIONS = 3
_FRESH_TRIALS = 400
_FRESH_CALLS = 16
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
        # A mistake can also raise an error on some inputs, which says nothing against it.
        return Match.NO if _only_refuses(form, predicted, exchange) else Match.SILENT
    if predicted is None:
        return Match.SILENT if form.lenient or not exchange.case.invalid else Match.NO
    judged = exchange.expected or exchange.answer
    names = [
        name for name in fields or exchange.answer if name in exchange.answer and name in judged
    ]
    if isinstance(predicted, str) or not names:
        return Match.NO
    actual = {name: np.asarray(exchange.answer[name], float) for name in names}
    if form.signature:
        return Match.YES if _bears_signature(form, exchange, actual) else Match.NO
    same = all(
        name in predicted and _same(exchange, name, actual[name], predicted[name]) for name in names
    )
    return Match.YES if same else Match.NO


def _only_refuses(form: Form, predicted: Prediction, exchange: Exchange) -> bool:
    """The form is right here, so it cannot account for a refusal."""
    return predicted is not None and not goes_wrong(form, exchange, None, Grade.WRONG)


def _bears_signature(form: Form, exchange: Exchange, actual: dict[str, Array]) -> bool:
    right = {name: np.asarray(quantity.value) for name, quantity in exchange.expected.items()}
    if not form.signature or any(actual[name].shape != right[name].shape for name in actual):
        return False
    try:
        return form.signature(Asked(form.operation, exchange.case.floats), actual, right)
    except (LookupError, ValueError):
        return False


def _same(exchange: Exchange, name: str, actual: Array, predicted: Array) -> bool:
    """Equal but for rounding, and far closer to each other than to the right answer."""
    if exchange.precision.arithmetic == "float32":
        predicted = predicted.astype(np.float32).astype(float)
    finite = np.isfinite(predicted)
    if actual.shape != predicted.shape or (np.isfinite(actual) != finite).any():
        return False
    size = np.abs(predicted[finite]).max(initial=0)
    gap = np.abs(actual - predicted)[finite].max(initial=0)
    slack = max(exchange.precision.slack * 10, 1e-7)
    quantity = exchange.expected.get(name)
    if quantity is None or quantity.value.shape != actual.shape:
        return bool(gap <= slack * (1 + size))
    if exchange.marks[name].grade < Grade.IMPRECISE or not finite.all():
        return bool(gap <= slack * size + np.max(quantity.radius))
    error = np.abs(actual - quantity.value).max()
    return bool(gap <= min(slack * size + np.max(quantity.radius), error / 100))


class Namer:
    """Remembers the forms that it has confirmed, since one cause breaks many requirements."""

    def __init__(self, examination: Examination) -> None:
        self._examination = examination
        self._confirmed: list[Form] = []

    def name(self, failures: Sequence[Evidence]) -> Form | None:
        findings = [each.finding for each in failures]
        operation = findings[0].exchange.case.operation
        if known := _consistent(self._confirmed, findings):
            return known[0]
        forms = [form for fault in FAULTS.values() for form in fault.forms]
        suspects = _consistent([form for form in forms if form.operation == operation], findings)
        if suspects and (form := self._confirm(suspects, failures[0])):
            self._confirmed.append(form)
            return form
        return None

    def _confirm(self, suspects: list[Form], evidence: Evidence) -> Form | None:
        """Ask fresh cases on which a suspect goes wrong, and see whether the candidate follows."""
        check, fields = _source_of_cases(evidence.check), evidence.finding.fields
        grade = evidence.finding.mark.grade
        hits: Counter[Form] = Counter()
        misses: Counter[Form] = Counter()
        calls = 0
        for trial in self._examination.trials(check, fresh=_FRESH_TRIALS):
            if not suspects or calls == _FRESH_CALLS or _settled(suspects, hits):
                break
            question = unasked(self._examination.candidate, *trial.questions[-1])
            wrong = [form for form in suspects if goes_wrong(form, question, fields, grade)]
            if not wrong:
                continue
            calls += 1
            exchange = ask(self._examination.candidate, *trial.questions[-1])
            if exchange.worst(fields).grade >= grade:
                matches = {form: reproduces(form, exchange, fields) for form in suspects}
                suspects = [form for form in suspects if matches[form] is not Match.NO]
                hits.update(form for form in suspects if matches[form] is Match.YES)
            elif exchange.worst(fields).grade is not Grade.UNJUDGED:
                misses.update(wrong)
        # A suspect that is wrong where the candidate is right may only overlap with its mistake.
        sure = [
            form
            for form in suspects
            if form.singular or (hits[form] >= _CONFIRMATIONS and 3 * misses[form] <= hits[form])
        ]
        return _best(sure, hits, misses, evidence.finding.exchange)


def _consistent(forms: Iterable[Form], findings: Sequence[Finding]) -> list[Form]:
    def accounts_for_all(form: Form) -> bool:
        reproduced = False
        for finding in findings:
            match = reproduces(form, finding.exchange, finding.fields)
            if match is Match.NO:
                return False
            reproduced |= match is Match.YES
        return reproduced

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
    """Examples have no fresh cases, and an identity's are not judged one by one."""
    if isinstance(check, Worked | Identity):
        return next(c for c in CHECKS if isinstance(c, Sampled) and c.operation is check.operation)
    return check
