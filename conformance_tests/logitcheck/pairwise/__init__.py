"""The odds of every pair of categories, with their intervals, from one fit."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
import pandas as pd

from ..data.study import Choices, Study
from ..data.table import Progress, Source, quietly
from ..exports import Exported
from .odds import Question, answer
from .points import Points


def pairs(
    data: Source,
    formula: str,
    at: Points | None = None,
    versus: Points | None = None,
    *,
    weights: str | None = None,
    level: float = 0.95,
    only: Sequence[tuple[object, object]] = (),
    baseline: object = None,
    codings: Mapping[str, str] | None = None,
    references: Mapping[str, object] | None = None,
    orders: Mapping[str, Sequence[object]] | None = None,
    logits: Mapping[Any, str] | None = None,
    coefficients: Exported | None = None,
    covariance: Exported | None = None,
    decimal: str | None = None,
    progress: Progress = quietly,
) -> pd.DataFrame:
    """A row for each point and pair, with `estimate` = log(p_a/p_b), or its change from `versus`.

    The result's `attrs` say how the data were read, and how many rows were left out. Raises
    CannotCheck on input that it cannot read or fit.
    """
    options = codings or {}, references or {}, orders or {}, logits or {}
    study = Study(data, Choices(formula, weights, baseline, decimal, *options), progress)
    odds = answer(study, Question(at, versus, level, only, coefficients, covariance))
    frame = odds.frame()
    frame.attrs = msgspec.to_builtins(odds.data)
    frame.attrs |= {
        "quantity": odds.quantity,
        "level": level,
        "notes": odds.data.notes + odds.notes,
    }
    return frame
