"""formulaic's `model_matrix`, with the `contr` codings at their defaults."""

from __future__ import annotations

import warnings
from typing import Any

import formulaic
import pandas as pd
from formulaic.transforms.contrasts import ContrastsRegistry as contr

ABOUT = {"name": "formulaic", "version": formulaic.__version__}
warnings.simplefilter("ignore")


def coding(levels: Any, values: Any, scheme: str, reference: str | None) -> Any:
    if scheme == "sum":
        if reference not in levels:
            raise NotImplementedError("contr.sum takes no reference level")
        # It always codes the last level −1.
        levels = [*(level for level in levels if level != reference), reference]
    contrasts = {
        "treatment": contr.treatment(base=reference),
        "sum": contr.sum(),
        "helmert": contr.helmert(),
        "difference": contr.diff(),
        "polynomial": contr.poly(),
    }
    context = {"levels": levels, "coding": contrasts[scheme]}
    data = pd.DataFrame({"f": values})
    return formulaic.model_matrix(
        "C(f, coding, levels=levels)", data, context=context, output="numpy"
    )
