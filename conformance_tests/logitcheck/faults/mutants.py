"""Each form of each fault as a candidate: the reference, with that one mistake."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from .fault import Asked, Form


def mutant(form: Form) -> SimpleNamespace:
    def answer(**args: Any) -> Any:
        asked = Asked(form.operation, args)
        if not form.lenient:
            asked.right()  # It refuses what the reference refuses.
        with np.errstate(all="ignore"):
            return form.depart(asked)

    return SimpleNamespace(**{form.operation: answer}, ABOUT={"name": str(form)})
