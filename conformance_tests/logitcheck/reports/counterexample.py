"""From a failed exchange to plain data that a person can check by hand."""

import json
import shlex
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..cases.axes import ARGUMENT_AXES, COUNTS, PER_LOGIT
from ..cases.case import Case, to_json
from ..judging.answers import Grade
from ..judging.exchange import Exchange
from ..judging.quantity import WHOLE
from ..protocol.launch import Launch
from ..protocol.messages import request_line
from .report import Counterexample, Question
from .tables import compared_tables, given_tables, right_value

_MAX_SNIPPET = 3000


def question(case: Case) -> Question:
    return Question(case.operation, to_json(case.args), case.invalid)


def counterexample(
    exchange: Exchange, launch: Launch, earlier: Sequence[Case] = ()
) -> Counterexample:
    mark = exchange.worst()
    grade = max(mark.grade, Grade.IMPRECISE)
    if mark.grade is Grade.WRONG:
        outcome = mark.reason or "gave a wrong answer"
    elif exchange.changed:
        outcome = f"changed {' and '.join(f'`{name}`' for name in exchange.changed)} in place"
    elif mark.grade is Grade.IMPRECISE:
        outcome = mark.reason or "gave an answer that is close, but less so than it should be"
    else:
        outcome = "gave an answer that contradicts another of its own"
    return Counterexample(
        question(exchange.case),
        to_json(exchange.translation.args),
        outcome,
        list(given_tables(exchange.case, exchange.translation)),
        [] if exchange.breach else list(compared_tables(exchange, grade)),
        _snippet(exchange, launch, grade),
        list(map(question, earlier)),
        exchange.breach.log if exchange.breach else "",
    )


def _snippet(exchange: Exchange, launch: Launch, grade: Grade) -> str:
    args, operation = exchange.translation.args, exchange.case.operation
    if launch.is_python:
        arithmetic = exchange.precision.arithmetic
        listed = "".join(f"    {k}={_python(k, value, arithmetic)},\n" for k, value in args.items())
        imports = (
            "from fractions import Fraction" if arithmetic == "exact" else "import numpy as np"
        )
        call = f"{imports}\n{operation}(  # With those arguments that it takes.\n{listed})"
    else:
        request = request_line(1, operation, to_json(args)).decode().strip()
        piped = f"printf '%s\\n' {shlex.quote(request)} | {shlex.join(launch.arguments())}"
        call = request if launch.answers else piped
    snippet = "\n".join([call, *_remarks(exchange, grade)])
    return snippet if len(snippet) <= _MAX_SNIPPET else "# Too long to show: attach the saved case."


def _python(name: str, value: Any, arithmetic: str) -> str:
    if name in PER_LOGIT:
        arrays = [_array(each, arithmetic) for each in value]
        alike = len(arrays) > 1 and len(set(arrays)) == 1
        return f"[{arrays[0]}] * {len(arrays)}" if alike else f"[{', '.join(arrays)}]"
    if name in COUNTS:
        return str(value.tolist()) if arithmetic == "exact" else f"np.array({value.tolist()})"
    if name in ARGUMENT_AXES or (name == "level" and arithmetic == "exact"):
        return _array(np.asarray(value), arithmetic)
    return repr(value)


def _array(array: Any, arithmetic: str) -> str:
    if arithmetic != "exact":
        return f"np.array({array.tolist()}{', np.float32' * (arithmetic == 'float32')})"
    if np.ndim(array) == 0:
        return f"Fraction('{array}')"
    return f"[{', '.join(_array(each, arithmetic) for each in array)}]"


def _remarks(exchange: Exchange, grade: Grade) -> list[str]:
    if exchange.case.invalid:
        return [f"# expected: a refusal, because {exchange.case.invalid}"]
    remarks = []
    for name, axes in exchange.operation.result.items():
        if exchange.marks[name].grade < grade or name not in exchange.expected:
            continue
        field = "" if name == WHOLE else f" {name}"
        right = right_value(exchange, name)
        remarks.append(f"# expected{field}: {_listed(exchange.translation.forth(right, axes))}")
        if (actual := exchange.answer.get(name)) is not None:
            sent = (
                exchange.translation.forth(actual, axes) if actual.shape == right.shape else actual
            )
            remarks.append(f"# actual{field}:   {_listed(sent)}")
    return remarks


def _listed(array: Any) -> str:
    return json.dumps(to_json(array))
