"""What a formula may call, under the names that R and patsy use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import patsy

_MAX_DEGREE = 10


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
    order = None if levels is None else list(levels)
    return _declare(values, order=order, scheme="polynomial" if ordered else None)


def relevel(values: Any, ref: object) -> Declared:
    return _declare(values, reference=ref)


def coded(values: Any, contrast: Any = Declared, levels: Any = None) -> Declared:
    """patsy's `C`."""
    chosen = contrast if isinstance(contrast, Declared) else contrast()
    return factor(values, levels).updated(chosen)


def _scheme(name: str) -> Callable[..., Declared]:
    def choose(reference: object = None, omit: object = None, base: object = None) -> Declared:
        given = [each for each in (reference, omit, base) if each is not None]
        return Declared(scheme=name, reference=given[0] if given else None)

    return choose


def _remembered(
    learn: Callable[..., Any], use: Callable[[Any, Any], Any] = lambda _, learnt: learnt
) -> Any:
    """A transform that keeps, for new points, what it learnt from the data."""

    class Transform:
        def memorize_chunk(self, values: Any, *arguments: Any, **options: Any) -> None:
            self.learnt = learn(np.asarray(values, float), *arguments, **options)

        def memorize_finish(self) -> None:
            """The data come in one chunk."""

        def transform(self, values: Any, *arguments: Any, **options: Any) -> Any:
            return use(np.asarray(values, float), self.learnt)

    return patsy.stateful_transform(Transform)


def _scale(ddof: int) -> Any:
    def learn(values: Any, center: Any = True, scale: Any = True, ddof: int = ddof) -> Any:
        middle = values.mean() if center is True else center
        spread = np.sqrt(np.square(values - middle).sum() / (len(values) - ddof))
        return middle, spread if scale is True else scale or 1

    return _remembered(learn, lambda values, learnt: (values - learnt[0]) / learnt[1])


def _orthonormalizer(values: Any, degree: int = 1, raw: bool = False) -> Any:
    """The centre and scale of x, and the matrix that makes its powers orthonormal, as in R."""
    if not 1 <= degree < min(_MAX_DEGREE + 1, len(np.unique(values))):
        raise ValueError(
            f"the degree must be from 1 to {_MAX_DEGREE}, and below the distinct values"
        )
    if raw:
        return 0, 1, np.eye(degree + 1)
    middle, spread = values.mean(), values.std()
    triangle = np.linalg.qr(np.vander((values - middle) / spread, degree + 1, True), "r")
    return middle, spread, np.linalg.inv(triangle) * np.sign(np.diagonal(triangle))


def _polynomials(values: Any, learnt: Any) -> Any:
    middle, spread, matrix = learnt
    return np.vander((values - middle) / spread, len(matrix), True) @ matrix[:, 1:]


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
_STATISTICS: dict[str, Callable[..., Any]] = {
    "mean": np.mean,
    "median": np.median,
    "min": np.min,
    "max": np.max,
}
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
    "center": _remembered(np.mean, lambda values, mean: values - mean),
    "scale": _scale(ddof=1),
    "standardize": _scale(ddof=0),
    "poly": _remembered(_orthonormalizer, _polynomials),
    "bs": patsy.bs,
}
