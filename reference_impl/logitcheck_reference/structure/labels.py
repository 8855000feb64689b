"""Ordered lists of labels, and the response that they describe."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from ..errors import LabelError, ShapeError
from . import Array


def distinct(labels: Iterable[object], what: str) -> tuple[str, ...]:
    if isinstance(labels, str):
        raise LabelError(f"the {what} must be a list of labels, not the one string {labels!r}")
    names = tuple(map(str, labels))
    if len(set(names)) < len(names):
        repeated, _ = Counter(names).most_common(1)[0]
        raise LabelError(f"{repeated!r} appears more than once among the {what}")
    return names


def position(label: object, labels: Sequence[str], what: str) -> int:
    try:
        return labels.index(str(label))
    except ValueError:
        raise LabelError(f"unknown {what} {str(label)!r}; the choices are {list(labels)}") from None


class Response:
    """Ordered categories and the baseline among them. Every other category has a logit."""

    def __init__(self, categories: Iterable[object], baseline: object) -> None:
        self.categories = distinct(categories, "categories")
        if len(self.categories) < 2:
            raise ShapeError(f"a model needs at least 2 categories, got {len(self.categories)}")
        self.baseline_position = position(baseline, self.categories, "baseline category")
        self.baseline = self.categories[self.baseline_position]
        self.logits = tuple(name for name in self.categories if name != self.baseline)

    def logit_of(self, category: object) -> int | None:
        """The index of a category's logit, or None for the baseline."""
        at = position(category, self.categories, "category")
        if at == self.baseline_position:
            return None
        return at - (at > self.baseline_position)

    def require_one_per_logit(self, items: Sequence[object], what: str) -> None:
        if len(items) != len(self.logits):
            raise ShapeError(
                f"{len(self.categories)} categories make {len(self.logits)} logits, "
                f"but there are {len(items)} {what}"
            )

    def with_baseline_zero(self, predictors: Array) -> Array:
        """Widen n × (K−1) linear predictors to n × K, in the order of the categories."""
        self.require_one_per_logit(predictors[0], "blocks")
        widened = np.zeros((len(predictors), len(self.categories)), predictors.dtype)
        widened[:, self.logit_positions] = predictors
        return widened

    @property
    def logit_positions(self) -> list[int]:
        return [at for at in range(len(self.categories)) if at != self.baseline_position]
