"""A logitcheck adapter. Check it with: logitcheck run adapter.py

Each function is one operation; `logitcheck explain` lists them. Replace the bodies with calls to
your library, and delete what it does not offer. An exception refuses the input, and
NotImplementedError says that the library cannot express the case.
"""

from typing import Any

import numpy as np

ABOUT = {
    "name": "mylib",
    "version": "0.1",
    # Declare what your library fixes, and logitcheck translates. For example:
    # "conventions": {"baseline": "first", "blocks": "shared", "coefficients": "predictor"},
}


def _logits(blocks: Any, coefficients: Any) -> Any:
    parts = np.split(coefficients, np.cumsum([block.shape[1] for block in blocks])[:-1])
    return np.column_stack([block @ part for block, part in zip(blocks, parts, strict=True)])


def predictors(blocks: Any, coefficients: Any, rows: str) -> Any:
    return _logits(blocks, coefficients).ravel("F" if rows == "logit" else "C")


def probabilities(categories: list[str], baseline: str, blocks: Any, coefficients: Any) -> Any:
    if len(blocks) != len(categories) - 1:
        raise ValueError("each category but the baseline needs a block")
    logits = np.insert(_logits(blocks, coefficients), categories.index(baseline), 0, axis=1)
    weights = np.exp(logits - logits.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)
