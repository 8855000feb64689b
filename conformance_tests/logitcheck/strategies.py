"""Hypothesis strategies for your own properties. They give the reference's objects and arrays."""

from collections.abc import Sequence

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from logitcheck_reference import Factor, Model, numeric
from logitcheck_reference.structure import Array
from logitcheck_reference.structure.codings import named_coding

from .cases.shapes import shapes

__all__ = ["blocks", "codings", "coefficients", "covariances", "estimates", "models"]


def _dyadics(*shape: int) -> st.SearchStrategy[Array]:
    """Quarters from −3 to 3, whose sums and products are exact in floating point."""
    return arrays(int, shape, elements=st.integers(-12, 12), fill=st.nothing()).map(lambda a: a / 4)


@st.composite
def models(draw: st.DrawFn, shared: bool | None = None) -> Model:
    """2 to 8 categories, labelled as people do, any baseline, and 1 to 5 columns in each logit.

    With `shared`, every logit has the same predictors, or each has its own.
    """
    shape = draw(shapes())
    if shape.shared if shared is None else shared:
        return Model(
            shape.categories, shape.baseline, [f"x{k + 1}" for k in range(shape.widths[0])]
        )
    logits = [name for name in shape.categories if name != shape.baseline]
    columns = [[f"z{j + 1}.{k + 1}" for k in range(q)] for j, q in enumerate(shape.widths)]
    return Model(shape.categories, shape.baseline, dict(zip(logits, columns, strict=True)))


@st.composite
def codings(draw: st.DrawFn) -> Factor:
    """A factor of 2 to 30 levels, in one of the five codings."""
    shape = draw(shapes())
    reference = shape.reference if shape.scheme in ("treatment", "sum") else None
    return Factor("f", shape.levels, named_coding(shape.scheme, reference))


@st.composite
def blocks(draw: st.DrawFn, model: Model, n: int | None = None) -> list[Array]:
    """A design for each logit, of `n` rows or 1 to 12. Logits with the same columns share one."""
    rows = draw(st.integers(1, 12)) if n is None else n
    distinct: Sequence[tuple[str, ...]] = list(dict.fromkeys(model.columns))
    drawn = {names: draw(_dyadics(rows, len(names))) for names in distinct}
    return [drawn[names] for names in model.columns]


def coefficients(model: Model) -> st.SearchStrategy[Array]:
    return _dyadics(sum(model.widths))


@st.composite
def covariances(draw: st.DrawFn, order: int, singular: bool = False) -> Array:
    """Exactly symmetric and positive definite, or exactly semidefinite and singular."""
    factor = draw(_dyadics(order, min(3, order - singular)))
    diagonal = 0 if singular else draw(arrays(int, order, elements=st.integers(1, 8))) / 4
    covariance: Array = factor @ factor.T + np.eye(order) * diagonal
    return covariance


@st.composite
def estimates(draw: st.DrawFn, model: Model | None = None) -> numeric.Estimates:
    """A model with coefficients and a covariance, which knows the right answers."""
    model = model or draw(models())
    return numeric.Estimates(model, draw(coefficients(model)), draw(covariances(sum(model.widths))))
