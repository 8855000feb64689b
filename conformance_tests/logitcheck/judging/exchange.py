"""One case asked of a candidate, with its answer judged."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from logitcheck_reference.structure import Array

from ..cases.case import Case, to_json
from ..protocol.candidate import Candidate
from ..protocol.messages import Breach, Conventions, Reply, preview
from ..protocol.translation import Translation
from .answers import Grade, Mark, Unreadable, is_exact, mark, read_array
from .operation import Operation
from .precision import Precision, precision_of
from .quantity import WHOLE, Expected


@dataclass
class Exchange:
    case: Case
    operation: Operation
    precision: Precision
    translation: Translation
    expected: Expected = field(default_factory=dict)
    answer: dict[str, Array] = field(default_factory=dict)
    """The fields that could be read, put back into our conventions if their shape is right."""
    marks: dict[str, Mark] = field(default_factory=dict)
    refusal: str | None = None
    unsupported: bool = False
    breach: Breach | None = None
    changed: list[str] = field(default_factory=list)

    def worst(self, fields: Collection[str] | None = None) -> Mark:
        """The worst mark among some fields. Of a whole answer, what is absent is passed over."""
        marks = [each for name, each in self.marks.items() if fields is None or name in fields]
        if fields is None:
            marks = [each for each in marks if each.grade is not Grade.UNJUDGED] or marks
        if len(marks) == 1:
            return marks[0]
        grade, reason, _ = max(marks, key=lambda each: each.grade)
        digits = [each.digits for each in marks if each.digits is not None]
        return Mark(grade, reason, min(digits, default=None))

    def mark_all(self, grade: Grade, reason: str = "") -> None:
        self.marks = dict.fromkeys(self.operation.result, Mark(grade, reason))

    def take(self, reply: Reply) -> None:
        """Judge a reply."""
        self.changed = [name for name in self.case.args if name in reply.changed]
        if reply.unsupported is not None:
            self.unsupported = True
            self.mark_all(Grade.UNJUDGED, f"unsupported: {_text(reply.unsupported)}")
        elif not reply.is_answer:
            self.refusal = _text(reply.error)
            if self.case.invalid:
                self.mark_all(Grade.RIGHT)
            else:
                self.mark_all(Grade.WRONG, f"refused a valid input: {self.refusal}")
        else:
            self._take_result(reply.result)
            if self.case.invalid:
                self.mark_all(Grade.WRONG, f"answered an invalid input: {self.case.invalid}")

    def _take_result(self, result: Any) -> None:
        fields = {WHOLE: result} if WHOLE in self.operation.result else result
        if not isinstance(fields, dict):
            names = ", ".join(self.operation.result)
            self.mark_all(Grade.WRONG, f"answered no object with the fields {names}")
            return
        for name in self.operation.result:
            if name in fields:
                self.marks[name] = self._take_field(name, fields[name])
            elif name in self.operation.optional:
                self.marks[name] = Mark(Grade.UNJUDGED, f"its answers have no `{name}`")
            else:
                self.marks[name] = Mark(Grade.WRONG, f"answered without `{name}`")

    def _take_field(self, name: str, raw: Any) -> Mark:
        quantity = self.expected.get(name)
        if raw is None and quantity and np.all(quantity.must.high > self.precision.largest):
            raw = "inf"  # Many JSON writers have only null for an overflow.
        try:
            exact = quantity is not None and is_exact(quantity, self.precision)
            actual = self.answer[name] = read_array(raw, self.precision, exact)
        except Unreadable as error:
            return Mark(Grade.WRONG, f"answered {error}")
        if quantity is None:
            return Mark(Grade.UNJUDGED, "there is no figure to compare with")
        if _is_boxed(actual, quantity.value):
            actual = actual.reshape(quantity.value.shape)
        if actual.shape == quantity.value.shape:
            actual = self.answer[name] = self.translation.back(actual, self.operation.result[name])
        return mark(quantity, actual, self.precision)


def _is_boxed(actual: Array, right: Array) -> bool:
    """A number as a 1 × 1 matrix, or a vector as a column or a row, as products give them."""
    return actual.ndim > right.ndim and actual.size == right.size == max(actual.shape)


def unasked(candidate: Candidate, operation: Operation, case: Case) -> Exchange:
    """A case with its right answer, and no reply."""
    exchange = _prepare(candidate, operation, next(iter(operation.variants(case))), None)
    exchange.expected = {} if case.invalid else operation.expect(case, exchange.precision)
    return exchange


def _prepare(
    candidate: Candidate, operation: Operation, case: Case, conventions: Conventions | None
) -> Exchange:
    hello = candidate.hello
    translation = Translation(case, conventions or hello.conventions)
    return Exchange(case, operation, precision_of(hello.arithmetic, hello.digits), translation)


def ask(
    candidate: Candidate,
    operation: Operation,
    case: Case,
    conventions: Conventions | None = None,
    expected: Expected | None = None,
) -> Exchange:
    for variant in operation.variants(case):
        exchange = _prepare(candidate, operation, variant, conventions)
        try:
            candidate.send(case.operation, to_json(exchange.translation.args))
            if not case.invalid:
                exchange.expected = expected = expected or operation.expect(
                    case, exchange.precision
                )
            exchange.take(candidate.receive())
        except Breach as breach:
            exchange.breach = breach.with_traceback(None)
            exchange.mark_all(Grade.WRONG, str(breach))
        if not exchange.unsupported:
            break
    return exchange


def _text(message: Any) -> str:
    if isinstance(message, dict):
        message = message.get("message")
    return preview(message, 300) if isinstance(message, str) and message else "no reason given"
