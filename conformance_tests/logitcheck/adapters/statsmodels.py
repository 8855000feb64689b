"""statsmodels' MNLogit, through `predict`, `t_test` and `fit`, all at their defaults.

Except in `fit`, a model is a shell: built on throw-away data, then given the case's numbers.
"""

from __future__ import annotations

import warnings
from functools import lru_cache
from typing import Any

import numpy as np
import statsmodels
from statsmodels.discrete.discrete_model import MNLogit

ABOUT = {
    "name": "statsmodels",
    "version": statsmodels.__version__,
    "conventions": {"baseline": "first", "blocks": "shared"},
}
warnings.simplefilter("ignore")


@lru_cache(maxsize=None)  # noqa: UP033
def _shell(logits: int, width: int) -> Any:
    rows = max(logits + 1, width + 1)
    return MNLogit(np.arange(rows) % (logits + 1), np.eye(rows, width), check_rank=False)


def _width(coefficients: Any, logits: int) -> int:
    if len(coefficients) % logits:
        raise NotImplementedError("coefficients that form no matrix never reach statsmodels")
    return len(coefficients) // logits


def _predict(blocks: Any, coefficients: Any, which: str) -> Any:
    width = _width(coefficients, len(blocks))
    matrix = coefficients.reshape(width, len(blocks), order="F")
    return _shell(len(blocks), width).predict(matrix, blocks[0], which=which)


def predictors(blocks: Any, coefficients: Any, rows: str) -> Any:
    return _predict(blocks, coefficients, "linear")[:, 1:].ravel("F" if rows == "logit" else "C")


def probabilities(blocks: Any, coefficients: Any) -> Any:
    return _predict(blocks, coefficients, "mean")


def wald(categories: Any, contrast: Any, coefficients: Any, covariance: Any, level: float) -> Any:
    logits = len(categories) - 1
    shell = _shell(logits, _width(coefficients, logits))
    fit = shell.fit(start_params=coefficients, maxiter=0, method="bfgs", skip_hessian=True, disp=0)
    test = fit.t_test(contrast, cov_p=covariance)
    lower, upper = test.conf_int(alpha=1 - level)[0]
    return {"estimate": test.effect.item(), "se": test.sd.item(), "lower": lower, "upper": upper}


def fit(blocks: Any, counts: Any, form: str) -> Any:
    if form != "rows":
        raise NotImplementedError("MNLogit takes neither weights nor counts")
    result = MNLogit(counts.argmax(axis=1), blocks[0]).fit(disp=0)
    return {"coefficients": result.params.ravel("F"), "covariance": result.cov_params()}
