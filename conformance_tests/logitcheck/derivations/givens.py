"""A setting turned into the reference's objects, with symbols for what it leaves out."""

from functools import cached_property
from string import ascii_uppercase
from typing import Any

import numpy as np
import sympy

from logitcheck_reference import Custom, Factor, Labelled, Model, exact
from logitcheck_reference.exact.entries import read, show
from logitcheck_reference.structure import Array
from logitcheck_reference.structure.codings import Coding, named_coding
from logitcheck_reference.structure.labels import Response

from ..errors import CannotCheck
from .setting import Setting

MAX_COEFFICIENTS = 60


def symbol(name: str, *indices: int) -> Any:
    return sympy.Symbol("_".join([name, *(str(at + 1) for at in indices)]), real=True)


def _coding(scheme: Any, reference: object) -> Coding:
    return named_coding(scheme, reference) if isinstance(scheme, str) else Custom(scheme)


class Givens:
    def __init__(self, setting: Setting) -> None:
        self.setting = setting

    @cached_property
    def response(self) -> Response:
        s = self.setting
        categories = s.categories or self._implied_size()
        labels = list(range(1, categories + 1)) if isinstance(categories, int) else categories
        return Response(labels, labels[-1] if s.baseline is None else s.baseline)

    def _implied_size(self) -> int:
        s = self.setting
        if s.counts is not None:
            return int(read(s.counts, "counts", 2).shape[1])
        for given, ndim in (s.widths, 0), (s.blocks, 2), (s.point, 1), (s.parameters, 1):
            if isinstance(given, list) and given and np.ndim(np.array(given[0], object)) == ndim:
                return len(given) + 1
        return 3

    @cached_property
    def has_factor(self) -> bool:
        s = self.setting
        return any(each is not None for each in (s.levels, s.values, s.scheme, s.reference))

    def factor(self, other: bool = False) -> Factor:
        s = self.setting
        levels = s.levels or (list(dict.fromkeys(s.values)) if s.values else 3)
        if isinstance(levels, int):
            levels = [*ascii_uppercase, *(f"A{each}" for each in ascii_uppercase)][:levels]
        first = "treatment" if s.scheme is None else s.scheme
        if not other:
            return Factor("f", levels, _coding(first, s.reference))
        usual = "treatment" if isinstance(first, str) and first == "sum" else "sum"
        return Factor(
            "f", levels, _coding(usual if s.to_scheme is None else s.to_scheme, s.to_reference)
        )

    def coded(self, other: bool = False) -> Labelled[Any]:
        return exact.coding(self.factor(other), self.setting.values)

    @cached_property
    def model(self) -> Model:
        s, response = self.setting, self.response
        columns: Any = s.columns
        if columns is None and self.has_factor and s.blocks is None:
            columns = self.coded().columns
        if columns is None:
            widths = self._widths()
            response.require_one_per_logit(widths, "widths")
            # Logits of one width are taken to share their predictors, unless their numbers differ.
            own = len(set(widths)) > 1 or self._differ(s.blocks, 2) or self._differ(s.point, 1)
            columns = {
                logit: [f"z{j + 1}.{k + 1}" if own else f"x{k + 1}" for k in range(width)]
                for j, (logit, width) in enumerate(zip(response.logits, widths, strict=True))
            }
        model = Model(response.categories, response.baseline, columns)
        if sum(model.widths) > MAX_COEFFICIENTS:
            raise CannotCheck(
                f"{sum(model.widths)} coefficients are too many to typeset: the limit is "
                f"{MAX_COEFFICIENTS}"
            )
        return model

    def _each(self, values: Any, what: str, ndim: int) -> list[Array]:
        loose = Model(self.response.categories, self.response.baseline, ["any"])
        return [read(item, what, ndim) for item in loose.per_logit(values, what, ndim)]

    def _differ(self, values: Any, ndim: int) -> bool:
        arrays = [] if values is None else self._each(values, "blocks or points", ndim)
        return any(not np.array_equal(arrays[0], each) for each in arrays)

    def _widths(self) -> list[int]:
        s, logits = self.setting, len(self.response.logits)
        if s.widths is not None:
            return [s.widths] * logits if isinstance(s.widths, int) else s.widths
        for values, what, ndim in (
            (s.blocks, "blocks", 2),
            (s.point, "point", 1),
            (s.parameters, "parameters", 1),
        ):
            if values is not None:
                loose = Model(self.response.categories, self.response.baseline, ["any"])
                return [
                    np.shape(np.array(item, object))[-1]
                    for item in loose.per_logit(values, what, ndim)
                ]
        if s.counts is not None:
            return [len(s.counts)] * logits
        if isinstance(s.coefficients, list):
            return [max(1, len(s.coefficients) // logits)] * logits
        return [2] * logits

    @property
    def shared(self) -> bool:
        return len(set(self.model.columns)) == 1

    def _symbols(self, letter: str, *before: int) -> list[list[Any]]:
        """A vector for each logit. Columns of one name have one symbol; `intercept` is 1."""
        names = list(dict.fromkeys(name for own in self.model.columns for name in own))
        return [
            [
                1 if name == "intercept" else symbol(letter, *before, names.index(name))
                for name in own
            ]
            for own in self.model.columns
        ]

    @cached_property
    def blocks(self) -> list[Labelled[Any]]:
        s = self.setting
        given = s.blocks
        if given is None and self.has_factor:
            given = self.coded().values
        if given is None:
            by_row = [self._symbols("x", i) for i in range(s.n or 2)]
            given = [list(rows) for rows in zip(*by_row, strict=True)]
        arrays = self.model.read_blocks(given, read, "blocks")
        if s.n not in (None, len(arrays[0])):
            raise CannotCheck(f"n is {s.n}, but the blocks have {len(arrays[0])} rows")
        rows = (
            self.coded().rows
            if self.has_factor and s.blocks is None
            else range(1, len(arrays[0]) + 1)
        )
        return [
            Labelled(show(z), rows, names)
            for z, names in zip(arrays, self.model.columns, strict=True)
        ]

    def point(self, which: str = "point") -> list[Any]:
        """A column vector for each logit."""
        given = getattr(self.setting, which)
        if given is None:
            given = self._symbols("z" if which == "point" else "w")
        return list(map(show, self.model.read_blocks(given, read, f"`{which}` vectors", 1)))

    @cached_property
    def coefficients(self) -> Any:
        s = self.setting
        if s.parameters is not None:
            tie = exact.constraint_matrix(self.model, s.parameters)
            theta = s.coefficients or [sympy.Symbol(name, real=True) for name in tie.columns or ()]
            return self._tied(show(read(theta, "coefficients", 1)), "coefficients")
        if s.coefficients is not None:
            return s.coefficients
        return [
            symbol("beta", j, k) for j, width in enumerate(self.model.widths) for k in range(width)
        ]

    def _tied(self, given: Any, what: str) -> Any:
        """Given for the parameters, or for all the coefficients if it respects what they share."""
        tie = exact.constraint_matrix(self.model, self.setting.parameters).values

        def mapped(matrix: Any, values: Any) -> Any:
            return matrix * values * matrix.T if what == "covariance" else matrix * values

        if given.shape == (tie.cols, tie.cols if what == "covariance" else 1):
            return mapped(tie, given)
        averaging = tie * (tie.T * tie).inv() * tie.T
        fits = given.rows == tie.rows and given.cols == (tie.rows if what == "covariance" else 1)
        if not fits or mapped(averaging, given) != given:
            raise CannotCheck(
                f"give the {what} for the {tie.cols} distinct parameters, or for all {tie.rows} "
                "coefficients with equal entries wherever a name is repeated"
            )
        return given

    @cached_property
    def estimates(self) -> exact.Estimates:
        s, size = self.setting, sum(self.model.widths)
        covariance = s.covariance
        if s.parameters is not None:
            free = exact.constraint_matrix(self.model, s.parameters).values.cols
            given = exact.symmetric_symbols("sigma", free) if covariance is None else covariance
            covariance = self._tied(show(read(given, "covariance", 2)), "covariance")
        if covariance is None:
            covariance = exact.symmetric_symbols("sigma", size)
        return exact.Estimates(self.model, self.coefficients, covariance)

    @cached_property
    def pair(self) -> tuple[str, str]:
        """By default two logits, which is where the covariance matters."""
        s, response = self.setting, self.response
        order = [*response.logits, response.baseline]
        a = str(s.a) if s.a is not None else next(name for name in order if name != str(s.b))
        b = str(s.b) if s.b is not None else next(name for name in order if name != a)
        return a, b
