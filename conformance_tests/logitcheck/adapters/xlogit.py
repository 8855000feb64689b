"""xlogit's MultinomialLogit, with every predictor specific to the individual.

Fits use ftol=1e-14, since the default can stop early.
For `probabilities` the model is a shell: fitted to throw-away data, then given `coeff_`.
"""

from __future__ import annotations

import warnings
from functools import lru_cache
from importlib.metadata import version
from typing import Any

import numpy as np
from xlogit import MultinomialLogit

ABOUT = {
    "name": "xlogit",
    "version": version("xlogit"),
    "conventions": {"baseline": "first", "blocks": "shared", "coefficients": "predictor"},
}
warnings.simplefilter("ignore")


def _long(x: Any, size: int) -> dict[str, Any]:
    """One row for each observation and category."""
    names = [f"x{k}" for k in range(x.shape[1])]
    return {
        "X": np.repeat(x, size, axis=0),
        "varnames": names,
        "isvars": names,
        "alts": np.tile(np.arange(size), len(x)),
        "ids": np.repeat(np.arange(len(x)), size),
        "verbose": 0,
    }


@lru_cache(maxsize=None)  # noqa: UP033
def _shell(size: int, width: int) -> Any:
    model = MultinomialLogit()
    data = _long(np.ones((size, width)), size)
    model.fit(y=np.eye(size, dtype=int).ravel(), maxiter=0, skip_std_errs=True, **data)
    return model


def probabilities(blocks: Any, coefficients: Any) -> Any:
    model = _shell(len(blocks) + 1, blocks[0].shape[1])
    model.coeff_ = coefficients
    return model.predict(return_proba=True, **_long(blocks[0], len(blocks) + 1))[1]


def fit(blocks: Any, counts: Any, form: str) -> Any:
    if form == "counts":
        raise NotImplementedError("MultinomialLogit takes no count matrix")
    size, model = counts.shape[1], MultinomialLogit()
    weights = np.repeat(counts.max(axis=1), size) if form == "weights" else None
    model.fit(
        y=(counts > 0).astype(int).ravel(),
        weights=weights,
        tol_opts={"ftol": 1e-14},
        **_long(blocks[0], size),
    )
    return {"coefficients": model.coeff_, "covariance": model.covariance}
