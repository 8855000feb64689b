"""Estimates in float64, with every pair of categories at many points at once."""

from itertools import combinations, combinations_with_replacement
from typing import Any

import numpy as np

from ..estimates import BaseEstimates
from ..inference import Inference
from ..structure import Array
from ..structure.contrasts import point_difference
from ..structure.layout import spans
from .arithmetic import FLOATS, FloatInference


class Estimates(BaseEstimates[Array]):
    _arithmetic = FLOATS

    def all_pairs(
        self, at: Any, versus: Any = None, level: float = 0.95
    ) -> dict[tuple[str, str], Inference]:
        """For each pair (a, b) in the order of the categories, the log odds at every row of `at`.

        With `versus`, the log odds ratios. Each field of an inference is an array over the rows.
        """
        model = self.model
        blocks = self._blocks(at, "blocks")
        if versus is not None:
            blocks = point_difference(blocks, self._blocks(versus, "blocks"))
        predictors = model.with_baseline_zero(self._predictors(blocks)).T
        size, where, span = len(model.categories), model.logit_positions, spans(model.widths)
        # Cov(η_a, η_b) = z_a′ Σ_ab z_b, once for each block: no contrast matrix is built.
        covariance = np.zeros((size, size, predictors.shape[1]))
        for j, k in combinations_with_replacement(range(len(blocks)), 2):
            weighted = blocks[j] @ self._required_covariance[span[j], span[k]]
            covariance[where[j], where[k]] = np.einsum("ij,ij->i", weighted, blocks[k])
        quantity = "odds" if versus is None else "odds ratio"
        return {
            (a, b): FloatInference(
                f"{quantity} of {a} against {b}",
                predictors[j] - predictors[k],
                covariance[j, j] + covariance[k, k] - 2 * covariance[j, k],
                self._level(level),
            )
            for (j, a), (k, b) in combinations(enumerate(model.categories), 2)
        }
