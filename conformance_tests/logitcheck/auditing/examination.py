"""One audit, from the exported files to its report."""

from contextlib import suppress

import numpy as np

from logitcheck_reference import numeric

from ..data.names import listed
from ..data.study import Study, refusing
from ..data.summary import summary
from ..errors import CannotCheck
from ..exports import Exported
from ..exports.claim import Claim, claims, usual_claims
from ..exports.coefficients import AnotherModel, read_coefficients
from ..exports.covariance import Covariance
from ..exports.frame import Frame
from ..exports.labels import Labels
from ..judging.precision import STANDARD_ERRORS
from ..reports.report import Status
from .comparison import of_coefficients, of_covariance
from .report import Audit, Conclusion, Result
from .slope import Slope
from .verdicts import judge_coefficients, judge_covariance, judge_errors, placed, unjudged


class Examination:
    """Raises AnotherModel if the export has other terms than the formula."""

    def __init__(self, study: Study, coefficients: Exported, covariance: Exported | None) -> None:
        known = Labels(study)
        frames = [Frame(export, known) for export in read_coefficients(coefficients, known)]
        self._covariance = None if covariance is None else Covariance(covariance, known)
        truth = study.fit()
        with refusing():
            nearest = claims(frames, truth)
            self._fitting = self._those_that_fit(nearest)
            self.claim, result = judge_coefficients(
                self._fitting or self._likeliest_first(nearest, truth), truth, self._covariance
            )
            self.placed = placed(self._covariance, self.claim) if self._covariance else None
            self.results = [result, *self._spread(result)]

    def report(self, strict: bool) -> Audit:
        export, given = self.claim.export, self.results
        notes = [f"Not checked: the columns {listed(export.unread)}."] * bool(export.unread)
        absent = [] if self.placed else [unjudged("covariance", "None was given.")]
        return Audit(
            status=_status(given, strict),
            data=summary(self.claim.study),
            results=given + absent,
            reading=self._conclusion(self.claim),
            other_readings=list(map(self._conclusion, self._fitting[1:])),
            notes=notes,
        )

    def _those_that_fit(self, nearest: list[Claim]) -> list[Claim]:
        """Where the coefficients allow several readings, the covariance may choose."""
        fitting: dict[object, Claim] = {}
        for claim in nearest:
            if of_coefficients(claim).agrees:
                fitting.setdefault(claim.meaning, claim)
        both = [
            claim
            for claim in fitting.values()
            if self._covariance
            and of_covariance(placed(self._covariance, claim), claim.true_covariance).agrees
        ]
        return both or list(fitting.values())

    def _likeliest_first(self, nearest: list[Claim], truth: numeric.Fit) -> list[Claim]:
        """Far from the maximum, an odd order of numbered logits can be nearest by chance."""
        if np.median(of_coefficients(nearest[0]).away) <= STANDARD_ERRORS:
            return nearest  # Most coefficients are right, which is no chance.
        usual = list(filter(self._has_a_place, usual_claims(nearest[0], truth)))
        if not usual:
            return nearest
        own, *others = (
            truth.log_likelihood - Slope(c).log_likelihood for c in (nearest[0], *usual)
        )
        return nearest if own < min(others) / 10 else [usual[others.index(min(others))], *nearest]

    def _has_a_place(self, claim: Claim) -> bool:
        with suppress(CannotCheck):
            return not self._covariance or bool(self._covariance.placements(claim))
        return False

    def _spread(self, coefficients: Result) -> list[Result]:
        results = []
        if self.claim.export.errors is not None:
            results.append(judge_errors(*self.claim.export.errors, self.claim, coefficients))
        if self.placed:
            results.append(judge_covariance(self.placed, self.claim, coefficients))
        return results

    def _conclusion(self, claim: Claim) -> Conclusion:
        statements = claim.conclusions()
        if self._covariance:
            statements.append(f"covariance: {placed(self._covariance, claim).how}")
        logits = dict(zip(claim.frame.logits, claim.reading.categories, strict=True))
        return Conclusion(claim.reading.baseline, logits, statements)


def examine(
    study: Study, coefficients: Exported, covariance: Exported | None, strict: bool
) -> Audit:
    try:
        return Examination(study, coefficients, covariance).report(strict)
    except AnotherModel as reason:
        results = [
            unjudged("coefficients", f"They are of another model: {reason}.", "fail"),
            unjudged("covariance", "The coefficients are of another model."),
        ]
        return Audit(status="does not conform", data=summary(study), results=results)


def _status(results: list[Result], strict: bool) -> Status:
    verdicts = {result.verdict for result in results}
    if "fail" in verdicts or (strict and "warn" in verdicts):
        return "does not conform"
    return "could not be checked" if "untested" in verdicts else "conforms"
