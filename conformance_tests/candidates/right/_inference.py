"""The fields of an inference, in the arithmetic of the numbers given."""

import numpy as np


def inference(estimate, variance, z, se=None):
    if se is None:
        se = np.sqrt(np.maximum(variance, 0))
    lower, upper = estimate - z * se, estimate + z * se
    return {
        "estimate": estimate,
        "variance": variance,
        "se": se,
        "lower": lower,
        "upper": upper,
        "exp_estimate": np.exp(estimate),
        "exp_lower": np.exp(lower),
        "exp_upper": np.exp(upper),
    }
