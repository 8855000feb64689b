"""Every pair of categories at every point, from a fit or from an export."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from logitcheck_reference import numeric
from logitcheck_reference.structure import Array

from ..data.design import Column
from ..data.study import Study, refusing
from ..data.summary import DataSummary, summary
from ..errors import CannotCheck
from ..exports import Exported
from .points import Points, completed, extrapolations, read_points

MAX_RESULTS = 10**6
FIELDS = ("estimate", "se", "lower", "upper", "exp_estimate", "exp_lower", "exp_upper")
Columns = Mapping[str, Sequence[Column]]


@dataclass(frozen=True)
class Question:
    at: Points | None = None
    versus: Points | None = None
    level: float = 0.95
    only: Sequence[tuple[object, object]] = ()
    """The pairs that are wanted, each either way round. By default, all, both ways round."""
    coefficients: Exported | None = None
    covariance: Exported | None = None


@dataclass(frozen=True)
class Odds:
    data: DataSummary
    estimates: numeric.Estimates
    level: float
    at: pd.DataFrame
    versus: pd.DataFrame | None
    pairs: pd.DataFrame
    """`point`, counted from 1, then `a`, `b` and the FIELDS."""
    notes: list[str]

    @property
    def quantity(self) -> str:
        return "odds" if self.versus is None else "odds ratio"

    def one_way(self) -> pd.DataFrame:
        """For a reader, who has no need of b against a after a against b."""
        a, b = self.pairs["a"], self.pairs["b"]
        unordered = pd.concat([self.pairs["point"], a.where(a < b, b), b.where(a < b, a)], axis=1)
        return self.pairs[~unordered.duplicated()]

    def frame(self) -> pd.DataFrame:
        """The pairs, each beside its point."""
        sides = {"at_": self.at, "versus_": self.versus}
        points = [
            each.add_prefix(prefix).loc[self.pairs["point"]].reset_index(drop=True)
            for prefix, each in sides.items()
            if each is not None
        ]
        return pd.concat([*points, self.pairs.drop(columns="point")], axis=1)


def answer(study: Study, asked: Question) -> Odds:
    if not (isinstance(asked.level, int | float) and 0 < asked.level < 1):
        raise CannotCheck(f"the level must lie between 0 and 1, as 0.95 does, not {asked.level}")
    wanted = [(study.category(a), study.category(b)) for a, b in asked.only]
    if any(a == b for a, b in wanted):
        raise CannotCheck("a pair needs two different categories")
    wanted = wanted or _every_pair(study.categories)
    versus = None if asked.versus is None else read_points(study, asked.versus, "--versus")
    points = completed(study, read_points(study, asked.at, "--at"), versus)
    size = len(points[0])
    if size * len(study.categories) * (len(study.categories) - 1) > MAX_RESULTS:
        raise CannotCheck(f"{size} points make more pairs than the limit of {MAX_RESULTS:,}")
    estimates, columns, notes = _estimates(study, asked)
    with refusing(), np.errstate(all="ignore"):
        at, *other = (_blocks(study, columns, each) for each in points)
        found = estimates.all_pairs(at, other[0] if other else None, asked.level)
    found |= {(b, a): type(e)("", -e.estimate, e.variance, e.level) for (a, b), e in found.items()}
    pairs = pd.DataFrame(
        {
            "point": np.repeat(np.arange(1, size + 1), len(wanted)),
            "a": [a for a, _ in wanted] * size,
            "b": [b for _, b in wanted] * size,
        }
        | {f: np.array([getattr(found[each], f) for each in wanted]).T.ravel() for f in FIELDS}
    )
    if not np.isfinite(pairs[["estimate", "se"]]).all(axis=None):
        raise CannotCheck("a point is too far out: its log odds or their variance overflow")
    notes += extrapolations(study, pd.concat(points))
    last = None if versus is None else points[1]
    return Odds(summary(study), estimates, asked.level, points[0], last, pairs, notes)


def _every_pair(categories: Sequence[str]) -> list[tuple[str, str]]:
    backward = [(a, b) for at, a in enumerate(categories) for b in categories[:at]]
    return [*combinations(categories, 2), *backward]


def _estimates(study: Study, asked: Question) -> tuple[numeric.Estimates, Columns, list[str]]:
    if asked.coefficients is None and asked.covariance is None:
        return study.fit(), study.columns, []
    if asked.coefficients is None or asked.covariance is None:
        raise CannotCheck("an exported fit needs both its coefficients and its covariance")
    from .exported import exported

    return exported(study, asked.coefficients, asked.covariance)


def _blocks(study: Study, columns: Columns, points: pd.DataFrame) -> list[Array]:
    # A predictor that is still missing cancels, so any value will do.
    first = study.frame.iloc[[int(study.kept.argmax())] * len(points)].set_axis(points.index)
    whole = first.assign(**{str(name): points[name] for name in points})
    return study.blocks_at(columns, lambda variable: variable.at(whole), len(points))
