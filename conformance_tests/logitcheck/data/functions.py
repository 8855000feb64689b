"""What a formula may call, under the names that R and patsy use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from formulaic.transforms import basis_spline, center, poly, scale, stateful_transform


@dataclass(frozen=True)
class Declared:
    """How a variable is to be a factor. What is None is left to the default."""

    values: Any = None
    scheme: str | None = None
    reference: object = None
    order: Sequence[object] | None = None
    is_factor: bool | None = None

    def updated(self, other: "Declared") -> "Declared":
        changes = {name: value for name, value in vars(other).items() if value is not None}
        return replace(self, **changes)


def _declare(values: Any, **fields: Any) -> Declared:
    before = values if isinstance(values, Declared) else Declared(values)
    return before.updated(Declared(is_factor=True, **fields))


def factor(values: Any, levels: Any = None, ordered: bool = False) -> Declared:
    return _declare(values, order=levels, scheme="polynomial" if ordered else None)


def relevel(values: Any, ref: object) -> Declared:
    return _declare(values, reference=ref)


def coded(values: Any, contrast: Any = Declared, levels: Any = None) -> Declared:
    """patsy's `C`."""
    chosen = contrast if isinstance(contrast, Declared) else contrast()
    return _declare(values, order=levels).updated(chosen)


def _scheme(name: str) -> Callable[..., Declared]:
    def choose(reference: object = None, omit: object = None, base: object = None) -> Declared:
        given = [each for each in (reference, omit, base) if each is not None]
        return Declared(scheme=name, reference=given[0] if given else None)

    return choose


def _remembered(statistic: Callable[[Any], Any]) -> Any:
    """At a new point, a statistic keeps the value that it had in the data."""

    def transform(values: Any, _state: Any = None) -> Any:
        return _state.setdefault("value", statistic(values))

    return stateful_transform(transform)


def _scale(ddof: int) -> Any:
    def transform(values: Any, _state: Any = None, **options: Any) -> Any:
        return scale(values, _state=_state, **{"ddof": ddof} | options)

    return stateful_transform(transform)


FACTOR_MAKERS: dict[str, Callable[..., Declared]] = {
    **dict.fromkeys(["factor", "as.factor"], factor),
    **dict.fromkeys(["ordered", "as.ordered"], partial(factor, ordered=True)),
    "relevel": relevel,
    "C": coded,
}
_SCHEMES = {
    "treatment": ("Treatment", "contr.treatment"),
    "sum": ("Sum", "contr.sum"),
    "helmert": ("Helmert", "contr.helmert"),
    "difference": ("Diff", "contr.diff", "contr.sdif"),
    "polynomial": ("Poly", "contr.poly"),
}
CONSTANTS: dict[str, Any] = {
    **dict.fromkeys(["TRUE", "True", "T"], True),
    **dict.fromkeys(["FALSE", "False", "F"], False),
    **dict.fromkeys(["pi", "np.pi"], np.pi),
    **{name: _scheme(scheme) for scheme, names in _SCHEMES.items() for name in names},
}
_ELEMENTWISE = (
    "log log2 log10 log1p exp expm1 sqrt abs sin cos tan tanh floor round sign square power"
)
_STATISTICS = {"mean": np.mean, "median": np.median, "min": np.min, "max": np.max}
FUNCTIONS: dict[str, Any] = {
    **FACTOR_MAKERS,
    **{name: value for name, value in CONSTANTS.items() if callable(value)},
    **{at + name: getattr(np, name) for name in _ELEMENTWISE.split() for at in ("", "np.")},
    **{at + name: _remembered(each) for name, each in _STATISTICS.items() for at in ("", "np.")},
    "log": lambda values, base=np.e: np.log(values) / np.log(base),
    "sd": _remembered(partial(np.std, ddof=1)),
    "np.std": _remembered(np.std),
    "I": lambda values: values,
    "c": lambda *values: values,
    "ifelse": np.where,
    "pmin": np.minimum,
    "pmax": np.maximum,
    "center": center,
    "scale": _scale(ddof=1),
    "standardize": _scale(ddof=0),
    "poly": poly,
    "bs": basis_spline,
}
