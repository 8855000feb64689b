"""patsy's `dmatrix`, with its Treatment, Sum, Helmert, Diff and Poly codings."""

from __future__ import annotations

from typing import Any

import patsy
from patsy.contrasts import Diff, Helmert, Poly, Sum, Treatment

ABOUT = {"name": "patsy", "version": patsy.__version__}


def coding(levels: Any, values: Any, scheme: str, reference: str | None) -> Any:
    contrasts = {
        "treatment": Treatment(reference),
        "sum": Sum(reference),
        "helmert": Helmert(),
        "difference": Diff(),
        "polynomial": Poly(),
    }
    data = {"f": values, "levels": levels, "coding": contrasts[scheme]}
    return patsy.dmatrix("C(f, coding, levels=levels)", data)
