"""An exported fit in place of our own. It is audited first, so that it cannot be misread."""

from logitcheck_reference import numeric

from ..auditing.examination import Examination
from ..data.study import Study, refusing
from ..errors import CannotCheck
from ..exports import Exported
from ..exports.frame import Design
from ..judging.precision import STANDARD_ERRORS

_DELIBERATE = ("hidden-penalty", "covariance-estimator", "weights-ignored", "weights-rescaled")
_UNEXPLAINED = (None, "not-converged")


def exported(
    study: Study, coefficients: Exported, covariance: Exported
) -> tuple[numeric.Estimates, dict[str, Design], list[str]]:
    """The estimates, their columns, and notes.

    A penalty or a robust covariance may be meant. So may numbers that are simply different, if
    their labels leave no doubt about what they are.
    """
    examination = Examination(study, coefficients, covariance)
    claim, placed, report = examination.claim, examination.placed, examination.report(False)
    assert placed is not None
    assert report.reading is not None
    notes = [f"From the export, read as: {'; '.join(report.reading.statements)}."]
    if report.other_readings:
        raise CannotCheck("the export can be read in two ways: `logitcheck audit` shows them")
    labelled = {"coefficients": claim.is_labelled, "covariance": placed.is_labelled}
    for result in report.results:
        if result.verdict in ("pass", "warn") or result.part not in labelled:
            continue
        fault = f" ({result.diagnosis})" if result.diagnosis else ""
        said = f"the exported {result.part} did not pass the audit{fault}. {result.explanation}"
        is_plain = result.verdict == "fail" and labelled[result.part]
        if result.diagnosis not in _DELIBERATE + _UNEXPLAINED * is_plain:
            raise CannotCheck(f"{said.strip()} `logitcheck audit` shows more")
        notes.append(f"Warning: {said.strip()}")
    if any(each.unjudged or each.rounding > STANDARD_ERRORS for each in report.results):
        notes.append("Warning: the export is rounded far enough to move these results.")
    with refusing():
        estimates = numeric.Estimates(
            claim.model, claim.values, (placed.values + placed.values.T) / 2
        )
    return estimates, claim.columns, notes
