"""One module for each operation: its cases, oracle, bounds and identities."""

from ..checks import Check
from . import (
    coding,
    constrained_design,
    contrast,
    design,
    fit,
    information,
    log_odds,
    log_odds_ratio,
    permutation,
    predictors,
    probabilities,
    rebase,
    recode,
    reparameterization,
    wald,
)

CHECKS: list[Check] = [
    *coding.CHECKS,
    *design.CHECKS,
    *constrained_design.CHECKS,
    *permutation.CHECKS,
    *predictors.CHECKS,
    *probabilities.CHECKS,
    *reparameterization.CHECKS,
    *recode.CHECKS,
    *rebase.CHECKS,
    *contrast.CHECKS,
    *wald.CHECKS,
    *log_odds.CHECKS,
    *log_odds_ratio.CHECKS,
    *information.CHECKS,
    *fit.CHECKS,
]
OPERATIONS = {check.operation.name: check.operation for check in CHECKS}
