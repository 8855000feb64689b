"""Finding the reading of an export that brings it nearest to the true fit.

A reading gives each logit a category, and each variable a basis. Whatever the labels say is kept
to. The rest is tried.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, product
from math import prod

import numpy as np
from scipy.optimize import linear_sum_assignment

from logitcheck_reference import numeric
from logitcheck_reference.structure import Array

from ..data.variables import Variable
from ..judging.precision import STANDARD_ERRORS
from .bases import MAX_PERMUTED, Basis, bases
from .frame import Frame

_MAX_TRIED, _MAX_ROUNDS, _KEPT = 3000, 40, 6
_IMPOSSIBLE = 1e12


@dataclass(frozen=True)
class Reading:
    baseline: str
    categories: tuple[str, ...]
    """Of each of the export's logits."""
    bases: tuple[Basis, ...]
    cost: float = field(compare=False)

    @property
    def is_exhaustive(self) -> bool:
        """Whether every order of levels was tried."""
        return all(len(basis.order) <= MAX_PERMUTED for basis in self.bases)


class Search:
    def __init__(self, frame: Frame, truth: numeric.Estimates, free: bool) -> None:
        """`free` lets any logit be any category."""
        self._frame, self._free = frame, free
        study, named = frame.study, frame.named
        baselines = study.categories if frame.is_shared else [study.baseline]
        self._targets = {
            baseline: _by_logit(truth.rebase(baseline))
            for baseline in baselines
            if free or named is None or baseline not in named
        }
        self._readings: dict[Reading, None] = {}

    def readings(self) -> list[Reading]:
        """The few nearest, nearest first. There are none if the export is of another model."""
        keys = self._frame.keys
        options = {variable: bases(variable, each) for variable, each in keys.items()}
        best = self._nearest([tuple(each[0] for each in options.values())])
        if best.cost >= _IMPOSSIBLE:
            return []
        usual = list(self._readings)
        if prod(map(len, options.values())) <= _MAX_TRIED:
            best = self._nearest(list(product(*options.values()))[1:], best)
        else:
            best = self._descend(best, options)
        if not best.is_exhaustive:
            best = self._descend(best, options)
        self._add(best.bases, swapping=best)
        nearest = sorted(self._readings, key=lambda reading: round(reading.cost, 6))[:_KEPT]
        found = dict.fromkeys(nearest + sorted(usual, key=lambda reading: reading.cost)[:_KEPT])
        return [reading for reading in found if reading.cost < _IMPOSSIBLE]

    def _descend(self, best: Reading, options: Mapping[Variable, list[Basis]]) -> Reading:
        """Change one variable at a time, for as long as it helps."""
        for _ in range(_MAX_ROUNDS):
            start = best
            for at, (variable, each) in enumerate(options.items()):
                if len(order := best.bases[at].order) > MAX_PERMUTED:
                    each = bases(variable, self._frame.keys[variable], order)
                changed = [(*best.bases[:at], basis, *best.bases[at + 1 :]) for basis in each]
                best = self._nearest(changed, best)
            if best is start:
                break
        return best

    def _nearest(self, tried: Sequence[tuple[Basis, ...]], best: Reading | None = None) -> Reading:
        for each in tried:
            for reading in self._add(each):
                if best is None or reading.cost < best.cost - 1e-6:
                    best = reading
        assert best is not None
        return best

    def _add(self, chosen: tuple[Basis, ...], swapping: Reading | None = None) -> list[Reading]:
        spelled = self._frame.spelled(chosen)
        found = []
        for baseline, targets in self._targets.items():
            names, costs = list(targets), self._costs(spelled, targets)
            for order in self._orders(costs, names, swapping):
                cost = float(costs[range(len(order)), order].sum())
                found.append(Reading(baseline, tuple(names[at] for at in order), chosen, cost))
        self._readings |= dict.fromkeys(found)
        return found

    def _orders(
        self, costs: Array, names: list[str], swapping: Reading | None
    ) -> Iterator[list[int]]:
        named = self._frame.named
        if named is not None and set(named) == set(names):
            yield [names.index(name) for name in named]
        if not self._free:
            return
        yield list(range(len(names)))
        yield linear_sum_assignment(costs)[1].tolist()
        if swapping and set(swapping.categories) == set(names):
            for i, j in combinations(range(len(names)), 2):
                order = [names.index(name) for name in swapping.categories]
                order[i], order[j] = order[j], order[i]
                yield order

    def _costs(
        self, spelled: Mapping[object, tuple[Array, Array]], targets: Mapping[str, Array]
    ) -> Array:
        """For each exported logit and each category. A logarithm lets close matches count most."""
        costs = np.full((len(targets), len(targets)), _IMPOSSIBLE)
        for at, (category, (beta, errors)) in enumerate(targets.items()):
            values, slack = spelled[self._frame.design_of(category)]
            away = np.maximum(np.abs(values - beta) - slack, 0) / errors
            cost = np.log1p(np.minimum(away / STANDARD_ERRORS, 1e100) ** 2).sum(axis=1)
            costs[:, at] = np.where(np.isnan(cost), _IMPOSSIBLE, cost)
        return costs


def _by_logit(fit: numeric.Estimates) -> dict[str, Array]:
    """Each logit's coefficients, above their standard errors."""
    both = np.array([fit.coefficients.values, np.sqrt(fit.covariance.values.diagonal())])
    parts = np.split(both, np.cumsum(fit.model.widths)[:-1], axis=1)
    return dict(zip(fit.model.logits, parts, strict=True))
