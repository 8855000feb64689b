"""The likelihood at the exported coefficients, whose slope tells why they are not its maximum."""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy.optimize import lsq_linear

from logitcheck_reference.structure import Array, likelihood

from ..exports.claim import Claim
from ..judging.precision import STANDARD_ERRORS
from .comparison import of_coefficients

CLOSE = 0.05
"""The share of the distance to the maximum that a penalty may leave unexplained."""
_CHUNK, _STRONG, _STRONGEST, _FEW = 20_000, 0.1, 100, 5
_MOST_SHORT, _RELATIVE_GAIN, _MEAN_SCORE = 0.1, 1e-7, 1e-4
_STALLED_SHORT, _STALLED_GAIN = 0.03, 1e-5
"""nnet also stops on a slow step, which about one fit in fifty takes before the end."""


class Slope:
    def __init__(self, claim: Claim) -> None:
        self.claim, self.counts = claim, claim.study.counts
        self.probabilities = claim.estimates().probabilities(claim.blocks).values
        self.score = likelihood.score(claim.model, claim.blocks, self.probabilities, self.counts)
        self.log_likelihood = float((self.counts * np.log(self.probabilities + 1e-300)).sum())

    @cached_property
    def information(self) -> Array:
        return self.information_for(self.counts.sum(axis=1))

    def information_for(self, trials: Array) -> Array:
        return np.asarray(
            sum(
                likelihood.information(
                    self.claim.model, blocks, self.probabilities[rows], trials[rows]
                )
                for rows, blocks in self._chunks()
            )
        )

    def inverse(self, information: Array) -> Array:
        """Scaled first, so that no predictor's units matter."""
        scale = np.outer(self.claim.errors, self.claim.errors)
        inverse: Array = np.linalg.pinv(information * scale, 1e-15, hermitian=True) * scale
        return inverse

    @cached_property
    def covariance(self) -> Array:
        return self.inverse(self.information)

    def outer_products(self, counts: Array) -> Array:
        """The sum, over single observations, of the square of each one's score."""
        model, total = self.claim.model, np.zeros_like(self.covariance)
        for rows, blocks in self._chunks():
            for seen, times in zip(np.eye(counts.shape[1]), counts[rows].T, strict=True):
                residuals = (seen - self.probabilities[rows])[:, model.logit_positions]
                scores = np.hstack(
                    [z * r[:, None] for z, r in zip(blocks, residuals.T, strict=True)]
                )
                total += (scores.T * times) @ scores
        return total

    def stopped_as_usual(self) -> bool:
        """Whether the fit is near the maximum, and meets a default stopping rule.

        Those rules are relative to the number of observations, so they allow more standard
        errors as the data grow: nnet's is on the gain in likelihood, and scikit-learn's on the
        mean score.
        """
        claim, comparison = self.claim, of_coefficients(self.claim)
        if comparison.worst > _MOST_SHORT:
            return False
        # Of the values that round to the exported ones, those near the maximum are judged.
        information = self.information
        step = _least(information, claim.values - claim.true_values, claim.slack)
        gain = _STALLED_GAIN if comparison.worst <= _STALLED_SHORT else _RELATIVE_GAIN
        return bool(
            step @ information @ step / 2 <= -gain * self.log_likelihood
            or np.abs(information @ step).max() <= _MEAN_SCORE * self.counts.sum()
        )

    @property
    def loosest(self) -> float:
        """The closeness at which a penalty still shows through an optimizer's own error.

        With few coefficients, or far from the maximum, other errors come as close by chance.
        """
        if len(self.score) <= _FEW:
            return 0.1
        return 0.5 if of_coefficients(self.claim).worst <= 2 * _MOST_SHORT else 0.2

    @property
    def is_penalized(self) -> bool:
        """With few coefficients, one of the rarer penalties would too often fit by chance."""
        return bool(self.penalty(self.loosest) or (len(self.score) > _FEW and self.penalty(CLOSE)))

    def penalty(self, closeness: float) -> str | None:
        """The penalty whose pull balances the score, to this share of the distance."""
        claim, information = self.claim, self.information
        room = claim.slack + closeness * of_coefficients(claim).worst * claim.errors
        rounding = np.sqrt(information.diagonal() @ claim.slack**2)
        rare = closeness <= CLOSE
        for name, score, pull in self._pulls(rare):
            step, shift = self.covariance @ score, self.covariance @ pull
            if np.count_nonzero(pull) < 2 or not shift.any():
                continue
            strength = (step / room) @ (shift / room) / ((shift / room) @ (shift / room))
            rest = step - strength * shift
            # Both as coefficients and in likelihood: one weak direction can dominate the first.
            lengths = np.sqrt(np.abs([each @ information @ each for each in (rest, step)]))
            is_near = (np.abs(rest) <= room).all() and lengths[0] <= closeness * lengths[
                1
            ] + rounding
            # An optimizer's first steps look like a very strong ridge, but only roughly.
            if is_near and 0 < strength < self.counts.sum() * (_STRONGEST if rare else _STRONG):
                return name.format(strength)
        return None

    def _pulls(self, rare: bool) -> Iterator[tuple[str, Array, Array]]:
        """Each penalty, the score that it must balance, and its gradient."""
        claim, beta = self.claim, self.claim.values
        spreads = np.concatenate([block.std(axis=0) for block in claim.blocks])
        raw = claim.export.values * [bool(term) for term in claim.export.terms]
        shapes = [beta]
        if claim.frame.is_shared:
            # With K free vectors of coefficients, each is pulled towards the mean of them all.
            table = beta.reshape(len(claim.blocks), -1)
            shapes.append((table - table.sum(axis=0) / (len(table) + 1)).ravel())
        ridge = "a ridge penalty of strength {:.3g}"
        for shape in shapes:
            yield ridge, self.score, shape * (spreads > 0)
            yield ridge, self.score, shape
        yield ridge, self.score, np.linalg.lstsq(claim.map.T, raw)[0]
        if not rare:
            return
        for shape in shapes:
            yield ridge + " on standardized predictors", self.score, shape * spreads**2
        # An optimizer leaves the lasso's zeros only nearly 0.
        active = np.abs(beta) > STANDARD_ERRORS * claim.errors
        for pulled in (active, active * (spreads > 0)):
            yield "a lasso penalty of strength {:.3g}", self.score * active, np.sign(beta) * pulled
        yield "bias reduction (Firth's penalty)", self.score, -self._jeffreys()

    def _jeffreys(self) -> Array:
        """The gradient of half the log determinant of the information: a score of added counts."""
        claim, total = self.claim, np.zeros_like(self.score)
        places = list(combinations(range(self.counts.shape[1]), 2))
        for rows, blocks in self._chunks():
            p, added = self.probabilities[rows], np.zeros_like(self.probabilities[rows])
            pairs = claim.estimates(self.covariance).all_pairs(blocks).values()
            for (j, k), pair in zip(places, pairs, strict=True):
                added[:, [j, k]] += (p[:, j] * p[:, k] * pair.variance / 2)[:, None]
            added *= self.counts[rows].sum(axis=1, keepdims=True)
            total += likelihood.score(claim.model, blocks, p, added)
        return total

    def _chunks(self) -> Iterator[tuple[slice, list[Array]]]:
        for start in range(0, len(self.counts), _CHUNK):
            rows = slice(start, start + _CHUNK)
            yield rows, [block[rows] for block in self.claim.blocks]


def _least(information: Array, step: Array, slack: Array) -> Array:
    """The step within `slack` of this one that costs the least likelihood."""
    scale = np.sqrt(information.diagonal())
    root = np.linalg.cholesky(information / np.outer(scale, scale) + 1e-14 * np.eye(len(step))).T
    bounds = (step - slack) * scale - 1e-12, (step + slack) * scale + 1e-12
    least: Array = lsq_linear(root, np.zeros(len(step)), bounds, "bvls").x / scale
    return least
