"""The public strategies give what they promise."""

import numpy as np
import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st

from logitcheck import strategies
from logitcheck_reference import numeric
from logitcheck_reference.certified.rationals import is_semidefinite, rationals

QUICK = settings(max_examples=40, derandomize=True, deadline=None, database=None)


@QUICK
@given(strategies.estimates(), st.data())
def test_blocks_suit_their_model(fit, data):
    blocks = data.draw(strategies.blocks(fit.model, 3))
    design = numeric.design(fit.model, blocks).values
    assert np.array_equal(design @ fit.coefficients.values, fit.predictors(blocks).values)


@QUICK
@given(strategies.codings())
def test_a_coding_has_full_rank(factor):
    assert np.linalg.matrix_rank(numeric.coding(factor).values) == len(factor.levels)


@pytest.mark.parametrize("singular", [False, True])
@QUICK
@given(st.integers(1, 8), st.data())
def test_a_covariance_is_singular_only_on_request(singular, order, data):
    covariance = data.draw(strategies.covariances(order, singular))
    assert is_semidefinite(rationals(covariance))
    assert (np.linalg.matrix_rank(covariance) < order) == singular


def test_models_reach_unequal_widths_and_shrink():
    model = find(strategies.models(), lambda each: len(set(each.widths)) > 1, settings=QUICK)
    assert sorted(model.widths) == [1, 2]
    assert len(set(find(strategies.models(shared=True), bool, settings=QUICK).columns)) == 1
