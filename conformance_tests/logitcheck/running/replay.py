"""Asking a saved case again."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from ..cases.case import Case, from_json
from ..checks.sampled import at_must
from ..diagnosis.history import ask_in_turn
from ..errors import CannotCheck
from ..judging.answers import Grade, Mark
from ..judging.exchange import Exchange
from ..judging.precision import precision_of
from ..judging.quantity import Expected
from ..operations import OPERATIONS
from ..protocol.candidate import Candidate
from ..protocol.messages import Hello
from ..protocol.translation import admits
from ..reports.report import Question
from ..reports.saved import SavedCase

_MAX_NUMBERS = 100_000


def replay(candidate: Candidate, saved: SavedCase) -> Exchange:
    *earlier, case = [restore(each, candidate.hello) for each in (*saved.earlier, saved.question)]
    with np.errstate(all="ignore"):
        return ask_in_turn(candidate, case, earlier)


def mark_for(requirement: str, exchange: Exchange) -> Mark:
    """How the answer stands against the requirement that it once broke."""
    if requirement == "protocol.arguments" and exchange.changed:
        return Mark(Grade.WRONG)
    return exchange.worst() if requirement.endswith(".accuracy") else at_must(exchange.worst())


def restore(question: Question, hello: Hello) -> Case:
    """The case for this candidate. A file may have been edited, so it is checked from scratch."""
    case = read_case(question, hello)
    checked(case, hello)
    return case


def read_case(question: Question, hello: Hello) -> Case:
    name = question.operation
    if name not in OPERATIONS or name not in hello.operations:
        raise CannotCheck(f"the case is for `{name}`, which the candidate does not offer")
    with _suiting(name):
        case = Case(name, from_json(question.args), question.invalid)
        if case.size * (case.size if name == "permutation" else 1) > _MAX_NUMBERS:
            raise CannotCheck(f"the case has more than {_MAX_NUMBERS:,} numbers")
        return case.in_arithmetic(hello.arithmetic)


def checked(case: Case, hello: Hello) -> Expected:
    """The right answer, or nothing for an invalid case. Refuses a case that may not be asked."""
    operation, precision = OPERATIONS[case.operation], precision_of(hello.arithmetic, hello.digits)
    with _suiting(case.operation):
        expected = operation.expect_if_valid(case, precision)
        suitable = admits(hello.conventions, case) and operation.is_fair(case, precision)
    if bool(expected) == bool(case.invalid):
        raise CannotCheck(f"the case is {'' if expected else 'not '}valid, but is not marked so")
    if not suitable:
        raise CannotCheck("the case lies outside the candidate's conventions or arithmetic")
    return expected


@contextmanager
def _suiting(name: str) -> Iterator[None]:
    try:
        with np.errstate(all="ignore"):
            yield
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise CannotCheck(f"the arguments do not suit `{name}`: {error!r}") from None
