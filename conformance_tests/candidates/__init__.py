"""Candidates for measuring the suite itself: right ones, and wrong ones written blind."""

import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from itertools import product
from pathlib import Path
from types import SimpleNamespace

from .wrong import WRONG

RIGHT_FOLDER = Path(__file__).parent / "right"
CONVENTIONS = {
    "baseline": ["any", "first", "last"],
    "rows": ["any", "logit", "observation"],
    "blocks": ["any", "shared"],
    "coefficients": ["logit", "predictor"],
}
CONFORMING = {"expands_variance_of_difference"}
"""Written as wrong, yet within the specification: its bounds allow for terms that cancel."""
UNASKED = {"residual_measured_against_whole_target", "span_confirmed_by_default_allclose"}
"""Wrong only on designs that miss a span by a small margin, which are never asked."""
# The right candidates import their helpers as siblings, as they do under `logitcheck run`.
sys.path.append(str(RIGHT_FOLDER))


def right_routes() -> dict[str, Callable[[], object]]:
    names = sorted(path.stem for path in RIGHT_FOLDER.glob("[!_]*.py"))
    return {name: partial(import_module, name) for name in names if name != "conventional"}


def right_conventions() -> dict[str, Callable[[], object]]:
    make = import_module("conventional").make
    return {
        ",".join(values): partial(make, dict(zip(CONVENTIONS, values, strict=True)))
        for values in product(*CONVENTIONS.values())
    }


def blind(name: str) -> object:
    return SimpleNamespace(**{WRONG[name].operation: WRONG[name].make()})
