"""scikit-learn's LogisticRegression. It has no baseline, so the baseline's row of `coef_` is 0.

Fits use C=inf (no penalty), newton-cholesky, tol=1e-10 and no added intercept.
"""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
import sklearn
from sklearn.linear_model import LogisticRegression

ABOUT = {"name": "sklearn", "version": sklearn.__version__, "conventions": {"blocks": "shared"}}
warnings.simplefilter("ignore")


def _shell(size: int, baseline: int, coefficients: Any) -> Any:
    if len(coefficients) % (size - 1):
        raise NotImplementedError("coefficients that form no matrix never reach scikit-learn")
    rows = coefficients.reshape(size - 1, -1)
    model = LogisticRegression()
    model.classes_ = np.arange(size)
    # With two classes it holds one row: the second class against the first.
    model.coef_ = rows if size == 2 else np.insert(rows, baseline, 0, axis=0)
    model.intercept_ = np.zeros(len(model.coef_))
    return model


def _position(categories: Any, baseline: str) -> int:
    if baseline not in categories:
        raise NotImplementedError("scikit-learn is never told of a baseline")
    return int(categories.index(baseline))


def predictors(blocks: Any, coefficients: Any, rows: str) -> Any:
    scores = _shell(len(blocks) + 1, 0, coefficients).decision_function(blocks[0])
    return scores if len(blocks) == 1 else scores[:, 1:].ravel("F" if rows == "logit" else "C")


def probabilities(categories: Any, baseline: str, blocks: Any, coefficients: Any) -> Any:
    at = _position(categories, baseline)
    table = _shell(len(categories), at, coefficients).predict_proba(blocks[0])
    return table[:, ::-1] if len(categories) == 2 and at == 1 else table


def fit(categories: Any, baseline: str, blocks: Any, counts: Any, form: str) -> Any:
    if form == "counts":
        raise NotImplementedError("LogisticRegression takes no count matrix")
    at = _position(categories, baseline)
    # Numbering the baseline 0 makes it the first row, which a binary fit leaves out.
    number = np.argsort([at, *(k for k in range(len(categories)) if k != at)])
    model = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10, fit_intercept=False)
    weights = counts.max(axis=1) if form == "weights" else None
    rows = model.fit(blocks[0], number[counts.argmax(axis=1)], sample_weight=weights).coef_
    # Its K rows are only defined up to a common shift, and it has no call that removes it.
    return {"coefficients": (rows if len(rows) == 1 else rows[1:] - rows[0]).ravel()}
