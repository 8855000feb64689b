"""The parts of an inference, for faults to replace one at a time."""

import math
from typing import Any

import numpy as np

from logitcheck_reference.numeric.arithmetic import FloatInference
from logitcheck_reference.structure import Array

from .fault import Asked


def contrast(q: Asked) -> Array:
    if q.operation == "wald":
        return np.asarray(q["contrast"])
    here: Array = q.right("contrast")
    return here - q.right("contrast", point=q["versus"]) if "versus" in q.args else here


def with_contrast(q: Asked, vector: Array) -> Any:
    """The answer that follows from a wrong contrast vector."""
    return vector if q.operation == "contrast" else q.right("wald", contrast=vector)


def inference(q: Asked, **replaced: float) -> dict[str, Any]:
    """The answer that follows from a wrong `estimate`, `variance`, `se` or quantile `z`."""
    right = q.right()
    estimate = replaced.get("estimate", right["estimate"])
    variance = replaced.get("variance", right["variance"])
    se = replaced.get("se", math.sqrt(variance))
    margin = replaced.get("z", quantile(q["level"])) * se
    logs = {"estimate": estimate, "lower": estimate - margin, "upper": estimate + margin}
    return (
        logs | {"variance": variance, "se": se} | {f"exp_{k}": np.exp(v) for k, v in logs.items()}
    )


def with_covariance(q: Asked, covariance: Array) -> dict[str, Any]:
    vector = contrast(q)
    return inference(q, variance=float(vector @ covariance @ vector))


def quantile(level: float) -> float:
    return FloatInference("", 0, 0, level).quantile


def within_logits(q: Asked) -> Array:
    """Which entries of Σ lie in its diagonal blocks."""
    logit = np.repeat(range(len(q.widths)), q.widths)
    same: Array = logit == logit[:, None]
    return same
