"""The verdict on each part of an export: coefficients, covariance and standard errors."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from logitcheck_reference import numeric
from logitcheck_reference.structure import Array

from ..exports.claim import Claim
from ..exports.covariance import Covariance, Placed
from ..judging.precision import STANDARD_ERRORS
from ..reports.report import Verdict
from . import coefficient_faults, covariance_faults
from .coefficient_faults import Finding
from .comparison import Comparison, of_coefficients, of_covariance
from .report import Result, Worst
from .slope import Slope

REQUIREMENTS = {
    "coefficients": "fit.coefficients",
    "covariance": "fit.covariance",
    "standard errors": "fit.covariance",
}


def unjudged(part: str, why: str, verdict: Verdict = "untested") -> Result:
    return Result(part, REQUIREMENTS[part], verdict, explanation=why)


def placed(covariance: Covariance, claim: Claim) -> Placed:
    return min(
        covariance.placements(claim),
        key=lambda each: float(np.log1p(of_covariance(each, claim.true_covariance).away).sum()),
    )


def judge_coefficients(
    nearest: list[Claim], truth: numeric.Fit, covariance: Covariance | None
) -> tuple[Claim, Result]:
    """Also the reading that the verdict rests on."""
    claim = nearest[0]
    if of_coefficients(claim).agrees:
        return claim, _result("coefficients", of_coefficients(claim), claim)
    slope = Slope(claim)
    verdict: Verdict = "fail"
    if slope.stopped_as_usual() and not (coefficient_faults.is_local(claim) or slope.is_penalized):
        said = (
            "An optimizer may stop here at its default tolerance, which can hide a mild penalty. "
            "Tighten it for more digits."
        )
        finding, verdict = Finding("not-converged", said), "warn"
    elif found := coefficient_faults.recognise(nearest, truth):
        claim, finding = found.claim or claim, found
    elif doubt := _doubt(claim):
        return claim, unjudged("coefficients", doubt)
    else:
        finding = coefficient_faults.unrecognised(
            slope, truth, placed(covariance, claim) if covariance else None
        )
    return claim, _result("coefficients", of_coefficients(claim), claim, finding, verdict)


def judge_covariance(here: Placed, claim: Claim, coefficients: Result) -> Result:
    return _judge_spread(
        "covariance", of_covariance(here, claim.true_covariance), claim, coefficients
    )


def judge_errors(stated: Array, slack: Array, claim: Claim, coefficients: Result) -> Result:
    if (np.count_nonzero(claim.map, axis=1) > 1).any():
        return unjudged(
            "standard errors", "They are of coefficients that the model cannot identify."
        )
    at = np.abs(claim.map).argmax(axis=1)
    if np.isnan(stated[at]).any():
        return unjudged("standard errors", "Some are missing.")
    comparison = Comparison(stated[at], slack[at], claim.errors, claim.errors)
    return _judge_spread("standard errors", comparison, claim, coefficients)


def _judge_spread(part: str, comparison: Comparison, claim: Claim, coefficients: Result) -> Result:
    if coefficients.verdict == "untested" and not coefficients.judged + coefficients.unjudged:
        return unjudged(part, "The coefficients could not be read.")
    if comparison.agrees:
        return _result(part, comparison, claim)
    slope = Slope(claim)
    there = (
        slope.covariance if comparison.actual.ndim == 2 else np.sqrt(slope.covariance.diagonal())
    )
    if replace(comparison, right=there).agrees and coefficients.verdict != "untested":
        said = "It is right for the exported coefficients, which are not at the maximum."
        verdict: Verdict = "fail" if coefficients.verdict == "fail" else "warn"
        return _result(part, comparison, claim, Finding(coefficients.diagnosis, said), verdict)
    finding = covariance_faults.recognise(comparison.actual, comparison.slack, slope)
    is_unexplained = coefficients.verdict == "fail" and coefficients.diagnosis is None
    if is_unexplained and finding and finding.fault == "covariance-estimator":
        finding = None  # Other rows or weights scale the covariance too.
    return _result(part, comparison, claim, finding, "fail")


def _doubt(claim: Claim) -> str | None:
    """Why a mismatch may lie in the reading, and not in the fit."""
    right = np.split(of_coefficients(claim).away <= 0.02, np.cumsum(claim.model.widths)[:-1])
    if claim.frame.is_shared and np.any(right, axis=0).all():
        return None
    if claim.export.guessed:
        return "The terms have no labels, and no usual order gives the right values. Label them."
    if not claim.reading.is_exhaustive:
        return "No order of levels that was tried gives these values. Name the order with --order."
    return None


def _result(
    part: str,
    comparison: Comparison,
    claim: Claim,
    finding: Finding | None = None,
    verdict: Verdict = "pass",
) -> Result:
    blurred, away = comparison.blurred, comparison.away
    fault, explanation = finding[:2] if finding else (None, "")
    if verdict != "fail" and (blurred.diagonal() if blurred.ndim == 2 else blurred).mean() > 0.5:
        verdict, explanation = "untested", "Most entries are rounded too far. Export more digits."
    at = np.unravel_index(away.argmax(), away.shape)
    labels: Sequence[object] = claim.model.coefficients
    worst = Worst(
        " with ".join(dict.fromkeys(str(labels[int(each)]) for each in at)),
        float(comparison.actual[at]),
        float(comparison.right[at]),
        comparison.worst,
    )
    return Result(
        part,
        REQUIREMENTS[part],
        verdict,
        fault,
        explanation,
        comparison.digits,
        judged=int((~blurred).sum()),
        failed=int((away > STANDARD_ERRORS).sum()),
        unjudged=int(blurred.sum()),
        rounding=float((comparison.slack / comparison.scale)[~blurred].max(initial=0)),
        worst=worst,
    )
