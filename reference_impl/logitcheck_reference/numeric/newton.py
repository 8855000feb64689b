"""Newton's method for the likelihood, on blocks that are already well conditioned."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import ModelError
from ..structure import Array
from ..structure.layout import spans

CHUNK = 2048
"""Rows at a time: the work then stays in the cache."""
_MAX_STEPS = 200
_CONVERGED, _NEAR = 1e-9, 0.05
_SUSPECT_STEPS, _SUSPECT_INFORMATION = 25, 1e-9
_WARM_START_ROWS, _THINNING = 40_000, 13


@dataclass
class Point:
    log_likelihood: float
    score: Array
    information: Array


class Likelihood:
    """The hot form of `structure.likelihood`. Arrays have a column for each observation.

    `counts` has the logits' rows first and the baseline's last.
    """

    def __init__(self, blocks: Sequence[Array], counts: Array) -> None:
        self.blocks, self.counts, self.totals = blocks, counts, counts.sum(axis=0)
        self.spans = spans([len(block) for block in blocks])
        self.size = self.spans[-1].stop
        self._observed = np.concatenate([z @ y for z, y in zip(blocks, counts, strict=False)])

    def at(self, theta: Array, information: Array | None = None) -> Point:
        """The information, which costs the most, is computed unless one is given to keep."""
        fresh = information is None
        total = np.zeros((self.size, self.size)) if information is None else information
        point = Point(float(self._observed @ theta), self._observed.copy(), total)
        for start in range(0, len(self.totals), CHUNK):
            self._add(point, theta, slice(start, start + CHUNK), fresh)
        return point

    def _add(self, point: Point, theta: Array, rows: slice, with_information: bool) -> None:
        blocks, totals = [block[:, rows] for block in self.blocks], self.totals[rows]
        p = np.zeros((len(blocks) + 1, len(totals)))
        for logit, (block, span) in enumerate(zip(blocks, self.spans, strict=True)):
            np.matmul(theta[span], block, out=p[logit])
        shift = p.max(axis=0)
        p -= shift
        sums = np.exp(p, out=p).sum(axis=0)
        point.log_likelihood -= totals @ (shift + np.log(sums))
        p *= totals / sums
        point.score -= np.concatenate([z @ mean for z, mean in zip(blocks, p, strict=False)])
        if not with_information:
            return
        # With G = Z·m·p/√m, the part between logits is G·G′, which BLAS forms at half the cost.
        roots = np.sqrt(totals)
        p /= np.where(roots > 0, roots, 1)
        weighted = np.empty((self.size, len(totals)))
        distinct = dict(zip(map(id, self.blocks), blocks, strict=True))
        rooted = {key: block * roots for key, block in distinct.items()}
        for logit, span in enumerate(self.spans):
            np.multiply(blocks[logit], p[logit], out=weighted[span])
            point.information[span, span] += weighted[span] @ rooted[id(self.blocks[logit])].T
        point.information -= weighted @ weighted.T

    def thinned(self) -> "Likelihood":
        kept = {
            id(block): block[:, ::_THINNING].copy()
            for block in {id(z): z for z in self.blocks}.values()
        }
        return Likelihood([kept[id(block)] for block in self.blocks], self.counts[:, ::_THINNING])


def _warm_start(likelihood: Likelihood) -> Array:
    """With many rows, a few steps on a sample of them save more than they cost."""
    zero = np.zeros(likelihood.size)
    if len(likelihood.totals) < _WARM_START_ROWS:
        return zero
    sample, theta = likelihood.thinned(), zero
    # The small penalty keeps the start finite where the sample alone is separated.
    ridge = likelihood.totals.mean() * np.eye(len(zero))
    best = -np.inf
    for _ in range(4):
        point = sample.at(theta)
        if not point.log_likelihood > best:
            return zero
        best = point.log_likelihood
        theta = theta + np.linalg.solve(point.information + ridge, point.score - ridge @ theta)
    return theta


def maximize(
    likelihood: Likelihood, require_overlap: Callable[[], None], progress: Callable[[], object]
) -> tuple[Array, Point]:
    """`require_overlap` is called once, if the steps look like those towards no finite maximum."""
    theta, trials = _warm_start(likelihood), likelihood.totals.sum()
    point, overlap_known, previous = likelihood.at(theta), False, np.inf
    for steps in range(_MAX_STEPS):
        weakest = np.linalg.eigvalsh(point.information)[0] / trials
        if not overlap_known and (steps == _SUSPECT_STEPS or weakest < _SUSPECT_INFORMATION):
            require_overlap()
            overlap_known = True
        if weakest <= 1e-15:
            break
        step = np.linalg.solve(point.information, point.score)
        size = np.abs(step).max()
        last = size < _CONVERGED or (overlap_known and step @ point.score < 1e-20 * trials)
        # Near the maximum the information hardly changes, so on large data it is kept.
        keep = len(likelihood.totals) > CHUNK and not last and size < min(_NEAR, previous / 5)
        floor = point.log_likelihood - 1e-12 * trials
        kept = point.information if keep else None
        while not (trial := likelihood.at(theta + step, kept)).log_likelihood >= floor:
            step /= 2
        theta, point, previous = theta + step, trial, size
        progress()
        if last:
            return theta + np.linalg.solve(point.information, point.score), point
    raise ModelError("the likelihood is too flat to maximize: the categories are all but separated")
