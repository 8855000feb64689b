"""Three routes to the maximum likelihood fit. None of them looks for separation."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax


def _long_design(categories, baseline, blocks, counts):
    """n × K × N: each category's design vector among all the coefficients."""
    if any(len(block) != len(counts) for block in blocks):
        raise ValueError("the blocks and the counts differ in height")
    design = np.zeros((*counts.shape, sum(block.shape[1] for block in blocks)), blocks[0].dtype)
    others = np.delete(np.arange(len(categories)), categories.index(baseline))
    end = 0
    for category, block in zip(others, blocks, strict=True):
        design[:, category, end : (end := end + block.shape[1])] = block
    return design


def _derivatives(design, counts, beta):
    p = softmax(design @ beta, axis=1)
    centred = design - np.einsum("ik,ikr->ir", p, design)[:, None]
    roots = centred * np.sqrt(p * counts.sum(axis=1, keepdims=True))[..., None]
    return np.einsum("ik,ikr->r", counts, centred), roots.reshape(-1, len(beta))


def newton(categories, baseline, blocks, counts):
    """Plain steps from 0, through the triangle of a QR factorization, in the blocks' precision."""
    design = _long_design(categories, baseline, blocks, counts)
    counts, beta = counts.astype(design.dtype), np.zeros(design.shape[2], design.dtype)
    for _ in range(12):
        score, roots = _derivatives(design, counts, beta)
        inverse = np.linalg.inv(np.linalg.qr(roots, "r"))
        beta = beta + inverse @ (inverse.T @ score)
    return {"coefficients": beta, "covariance": inverse @ inverse.T}


def _optimized(method, categories, baseline, blocks, counts):
    design = _long_design(categories, baseline, blocks, counts)
    scales = np.abs(design).max(axis=(0, 1))
    design = design / scales

    def loss(beta):
        eta = design @ beta
        value = counts.sum(axis=1) @ logsumexp(eta, axis=1) - (counts * eta).sum()
        return value, -_derivatives(design, counts, beta)[0]

    def hessian(beta):
        roots = _derivatives(design, counts, beta)[1]
        return roots.T @ roots

    second = {"hess": hessian} if method != "BFGS" else {}
    beta = minimize(loss, np.zeros(len(scales)), method=method, jac=True, tol=1e-8, **second).x
    covariance = np.linalg.inv(hessian(beta)) / np.outer(scales, scales)
    return {"coefficients": beta / scales, "covariance": covariance}


def quasi_newton(categories, baseline, blocks, counts):
    return _optimized("BFGS", categories, baseline, blocks, counts)


def trust_region(categories, baseline, blocks, counts):
    return _optimized("trust-exact", categories, baseline, blocks, counts)
