"""A model with values for its coefficients: everything that follows from β and Σ."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from typing import Any, Generic, Self, TypeVar

import numpy as np

from .errors import CovarianceError, LabelError
from .inference import Inference
from .labelled import Labelled
from .model import Model
from .structure import Array, contrasts, design, likelihood, transforms
from .structure.layout import RowOrder, flatten, require_coefficients, require_covariance
from .structure.span import require_rank

Values = TypeVar("Values")


class Arithmetic(ABC, Generic[Values]):
    """What differs between computing exactly and computing in floating point."""

    inference: type[Inference]

    @abstractmethod
    def read(self, values: Any, what: str, ndim: int) -> Array:
        """A user's values as an array."""

    @abstractmethod
    def show(self, array: Array) -> Values:
        """An array as users get it."""

    @abstractmethod
    def evaluate(self, formula: Callable[..., Sequence[Any]], *arrays: Array) -> Sequence[Any]:
        """The results of a formula that only adds and multiplies."""

    @abstractmethod
    def softmax(self, predictors: Array) -> Array: ...

    @abstractmethod
    def rank(self, matrix: Array) -> int: ...

    @abstractmethod
    def require_semidefinite(self, covariance: Array) -> None: ...

    @abstractmethod
    def known_values(self, array: Array) -> Array:
        """The entries as floats, with NaN for those that are symbolic."""

    def contrast(self, model: Model, a: object, b: object, at: Any) -> Labelled[Values]:
        """c_ab, with log(p_a/p_b) = c_ab′β at the design vectors `at`."""
        point = model.read_blocks(at, self.read, "design vectors", 1)
        contrast = contrasts.pair_contrast(model, point, a, b)
        return Labelled(self.show(model.to_model_order(contrast)), model.coefficients)

    def constraint_matrix(self, model: Model, parameters: Any) -> Labelled[Values]:
        """C, with β = Cθ. `parameters` names what each column of each logit multiplies."""
        names, columns = design.parameter_columns(model.read_parameters(parameters), model.widths)
        matrix = np.eye(len(names), dtype=int)[columns][model.positions]
        return Labelled(self.show(matrix), model.coefficients, names)

    def rebasing_matrix(self, model: Model, new_baseline: object) -> Labelled[Values]:
        """T, which turns the coefficients into those against a new baseline."""
        new = rebased(model, new_baseline)
        identity = np.eye(sum(model.widths), dtype=int)[:, model.positions]
        matrix = transforms.rebasing(model, model.columns, new_baseline)(identity)
        return Labelled(self.show(matrix[new.positions]), new.coefficients, model.coefficients)


def rebased(model: Model, new_baseline: object) -> Model:
    columns = transforms.rebased_columns(model, model.columns, new_baseline)
    return Model(model.categories, new_baseline, columns, model.order)


class BaseEstimates(Generic[Values]):
    """`coefficients` is flat, in the model's order, or a mapping from each logit to its own.

    Wherever a method takes blocks or design vectors, give one for all logits, a list with one
    for each, or a mapping from each logit.
    """

    _arithmetic: Arithmetic[Values]

    def __init__(self, model: Model, coefficients: Any, covariance: Any = None) -> None:
        self.model = model
        if isinstance(coefficients, Mapping):
            self._beta = np.concatenate(self._blocks(coefficients, "coefficients", 1))
        else:
            self._beta = self._vector(coefficients, "coefficients")
        self._sigma: Array | None = None
        if covariance is not None:
            sigma = self._read(covariance, "covariance", 2)
            require_covariance(sigma, len(self._beta))
            self._arithmetic.require_semidefinite(sigma)
            self._sigma = model.to_logit_order(sigma.copy())

    @classmethod
    def trusting(cls, model: Model, coefficients: Array, covariance: Array | None) -> Self:
        """From arrays in logit order that are valid by construction, so need no checking."""
        new = object.__new__(cls)
        new.model, new._beta, new._sigma = model, coefficients, covariance
        return new

    def __repr__(self) -> str:
        return f"Coefficients against {self.model.baseline!r}\n{self.coefficients}"

    @property
    def coefficients(self) -> Labelled[Values]:
        return self._labelled(self._beta)

    @property
    def covariance(self) -> Labelled[Values]:
        return self._labelled(self._required_covariance)

    def predictors(self, blocks: Any, rows: RowOrder = "logit") -> Labelled[Values]:
        """The linear predictors η, flat."""
        matrices = self._blocks(blocks, "blocks")
        flat = flatten(self._predictors(matrices), rows)
        return Labelled(self._arithmetic.show(flat), self.model.stacked_rows(matrices, rows))

    def probabilities(self, blocks: Any) -> Labelled[Values]:
        """A row for each observation and a column for each category."""
        table = self._probabilities(self._blocks(blocks, "blocks"))
        rows = range(1, len(table) + 1)
        return Labelled(self._arithmetic.show(table), rows, self.model.categories)

    def information(self, blocks: Any, totals: Any = None) -> Labelled[Values]:
        """Fisher information, for `totals` trials in each row (by default 1)."""
        matrices = self._blocks(blocks, "blocks")
        table = self._probabilities(matrices)
        trials = self._read(np.ones(len(table), int) if totals is None else totals, "totals", 1)
        likelihood.require_totals(self._arithmetic.known_values(trials), len(table))
        return self._labelled(likelihood.information(self.model, matrices, table, trials))

    def wald(self, contrast: Any, level: Any = 0.95) -> Inference:
        """Inference on c′β."""
        return self._infer("contrast", self._vector(contrast, "contrast"), level)

    def log_odds(self, a: object, b: object, at: Any, level: Any = 0.95) -> Inference:
        """Inference on log(p_a/p_b) at one point. Exponentiated, it is an odds."""
        point = self._blocks(at, "design vectors", 1)
        contrast = contrasts.pair_contrast(self.model, point, a, b)
        return self._infer(f"odds of {a} against {b}", contrast, level)

    def log_odds_ratio(
        self, a: object, b: object, at: Any, versus: Any, level: Any = 0.95
    ) -> Inference:
        """Inference on the log odds at `at` less that at `versus`."""
        points = (self._blocks(each, "design vectors", 1) for each in (at, versus))
        contrast = contrasts.pair_contrast(self.model, contrasts.point_difference(*points), a, b)
        return self._infer(f"odds ratio of {a} against {b}", contrast, level)

    def rebase(self, new_baseline: object) -> Self:
        """The same fit, against another baseline category."""
        apply = transforms.rebasing(self.model, self.model.columns, new_baseline)
        return self._transformed(rebased(self.model, new_baseline), lambda: apply)

    def recode(self, matrices: Any) -> Self:
        """The same fit in the columns Z_A, where this model's are Z_B = Z_A·A.

        The new columns take their names from the rows of a labelled A.
        """
        model = self.model
        arrays = self._blocks(matrices, "recoding matrices")
        items = model.per_logit(matrices, "recoding matrices", 2)
        columns: dict[str, Sequence[str]] = {}
        # Equal combinations of equal columns are one predictor, so they get one name.
        numbers: dict[object, int] = {}
        for logit, old, item, array in zip(model.logits, model.columns, items, arrays, strict=True):
            require_rank(self._arithmetic.rank(array), len(old), f"recoding matrix of {logit!r}")
            keys = [(old, tuple(array.flat), k) for k in range(len(old))]
            unnamed = [f"recoded {numbers.setdefault(key, len(numbers) + 1)}" for key in keys]
            named = isinstance(item, Labelled) and isinstance(item.rows[0], str)
            columns[logit] = item.rows if named else unnamed
        new = Model(model.categories, model.baseline, columns, model.order)
        return self._transformed(new, lambda *each: transforms.recoding(each), *arrays)

    def _transformed(
        self, model: Model, make: Callable[..., transforms.LinearMap], *arrays: Array
    ) -> Self:
        evaluate = self._arithmetic.evaluate
        if self._sigma is None:
            (beta,) = evaluate(lambda b, *rest: [make(*rest)(b)], self._beta, *arrays)
            sigma = None
        else:
            beta, sigma = evaluate(
                lambda b, s, *rest: transforms.transform(make(*rest), b, s),
                self._beta,
                self._sigma,
                *arrays,
            )
        new = copy(self)
        new.model, new._beta, new._sigma = model, beta, sigma
        return new

    def _infer(self, quantity: str, contrast: Array, level: Any) -> Inference:
        used = contrasts.support(contrast, self._beta, self._required_covariance)
        estimate, variance = self._arithmetic.evaluate(contrasts.moments, *used)
        return self._arithmetic.inference(quantity, estimate, variance, self._level(level))

    def _level(self, level: Any) -> Any:
        return self._read([level], "confidence level", 1)[0]

    def _predictors(self, blocks: Sequence[Array]) -> Array:
        table: Array = self._arithmetic.evaluate(
            lambda beta, *each: [design.linear_predictors(each, beta)], self._beta, *blocks
        )[0]
        return table

    def _probabilities(self, blocks: Sequence[Array]) -> Array:
        return self._arithmetic.softmax(self.model.with_baseline_zero(self._predictors(blocks)))

    @property
    def _required_covariance(self) -> Array:
        if self._sigma is None:
            raise CovarianceError("these estimates were given no covariance")
        return self._sigma

    def _read(self, values: Any, what: str, ndim: int) -> Array:
        over_coefficients = what in ("coefficients", "covariance", "contrast")
        labelled = over_coefficients and isinstance(values, Labelled)
        if labelled and tuple(values.rows) != self.model.coefficients:
            raise LabelError(f"the labels of the {what} are not the model's coefficients, in order")
        return self._arithmetic.read(values, what, ndim)

    def _vector(self, values: Any, what: str) -> Array:
        vector = self._read(values, what, 1)
        require_coefficients(vector, self.model.widths)
        return self.model.to_logit_order(vector.copy())

    def _blocks(self, values: Any, what: str, ndim: int = 2) -> list[Array]:
        return self.model.read_blocks(values, self._arithmetic.read, what, ndim)

    def _labelled(self, array: Array) -> Labelled[Values]:
        labels = self.model.coefficients
        values = self._arithmetic.show(self.model.to_model_order(array).copy())
        return Labelled(values, labels, labels if array.ndim == 2 else None)
