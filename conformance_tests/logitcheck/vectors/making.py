"""From the checks' cases to vectors."""

from collections import defaultdict
from collections.abc import Iterator
from importlib.metadata import version
from typing import Any
from zlib import crc32

import msgspec
import numpy as np

from ..cases.case import Case, to_json
from ..cases.sampler import Sampler
from ..checks import Check, Identity, Sampled
from ..errors import CannotCheck
from ..judging.answers import is_exact
from ..judging.operation import Operation
from ..judging.precision import Precision
from ..judging.quantity import Band
from ..operations import CHECKS
from ..protocol.messages import Hello
from ..protocol.translation import Translation
from ..running.settings import DEFAULT_CASES, Settings
from ..specification import requirements
from .files import Field, Limits, Manifest, Vector

MAX_VECTOR_CASES = 2000
_IDS = 2 * 10**9
"""Every language's 32-bit integer holds so many."""


def make_vectors(hello: Hello, settings: Settings) -> tuple[Manifest, dict[str, list[Vector]]]:
    """The cases of a run with these settings, but for the identities, which need no vector."""
    cases = DEFAULT_CASES if settings.cases is None else settings.cases
    if cases > MAX_VECTOR_CASES:
        raise CannotCheck(f"--cases may be at most {MAX_VECTOR_CASES:,} for vectors")
    selected = {each.id for each in settings.selected()}
    found: dict[str, list[Vector]] = defaultdict(list)
    used: set[int] = set()
    with np.errstate(all="ignore"):
        for check in CHECKS:
            if isinstance(check, Identity) or selected.isdisjoint(check.requirements):
                continue
            sampler = Sampler(settings.seed, check.name, hello)
            for trial in check.trials(sampler, check.size(cases)):
                for _, case in trial.questions[trial.controls :]:
                    found[case.operation] += _vectors(check, case, sampler, used)
    if not found:
        raise CannotCheck("the selection has no vectors: an identity needs a running candidate")
    manifest = Manifest(
        logitcheck=version("logitcheck"),
        seed=settings.seed,
        cases=cases,
        arithmetic=hello.arithmetic,
        conventions=hello.conventions,
        operations=list(found),
    )
    return manifest, found


def _vectors(check: Check, case: Case, sampler: Sampler, used: set[int]) -> Iterator[Vector]:
    operation, first = check.operation, None
    for variant in operation.variants(case):
        translation = Translation(variant, sampler.conventions)
        args = to_json(translation.args)
        if first is None:
            expected = {} if case.invalid else _expected(check, case, translation, sampler)
        if not (expected or case.invalid):
            return
        number = _new_id(operation, args, used)
        posed = number, list(check.requirements), args, case.invalid, first
        yield Vector(*posed, level=requirements()[check.name].level, expected=expected)
        first = first or number


def _new_id(operation: Operation, args: dict[str, Any], used: set[int]) -> int:
    """A checksum of the request, so that a reply to other vectors is never taken for one here."""
    number = crc32(msgspec.json.encode([operation.name, args])) % _IDS + 1
    while number in used:
        number += 1
    used.add(number)
    return number


def _expected(
    check: Check, case: Case, translation: Translation, sampler: Sampler
) -> dict[str, Field]:
    operation, precision, fields = check.operation, sampler.precision, {}
    accuracy = f"{operation.name}.accuracy" in check.requirements
    for name, quantity in operation.expect(case, precision).items():
        if quantity.vacuous:
            continue

        def flat(entries: Any, name: str = name, shape: Any = quantity.value.shape) -> Any:
            return translation.forth(
                np.broadcast_to(entries, shape), operation.result[name]
            ).ravel()

        exact = is_exact(quantity, precision)
        fields[name] = Field(
            check.requirement_of(name) if isinstance(check, Sampled) else check.name,
            list(quantity.value.shape),
            flat(quantity.value).tolist(),
            _limits(Band(*map(flat, quantity.must)), precision),
            _limits(Band(*map(flat, quantity.should)), precision) if accuracy else None,
            list(map(str, flat(quantity.exact))) if exact else None,
            name in operation.optional,
            bool(quantity.may_be_nan),
        )
    return fields


def _limits(band: Band, precision: Precision) -> Limits:
    """An infinite limit is written as null."""
    largest = precision.largest
    low = np.where(band.low < -largest, -np.inf, np.minimum(band.low, largest))
    high = np.where(band.high > largest, np.inf, np.maximum(band.high, -largest))
    return Limits(low.tolist(), high.tolist())
