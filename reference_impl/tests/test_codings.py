import numpy as np
import pytest
import sympy

from logitcheck_reference import (
    Custom,
    Difference,
    Factor,
    Helmert,
    LabelError,
    Polynomial,
    RankError,
    ShapeError,
    SpanError,
    Sum,
    Treatment,
    exact,
    numeric,
)
from logitcheck_reference.structure.codings import named_coding

LEVELS = ["lo", "mid", "hi", "top"]
CODINGS = [Treatment("mid"), Sum("lo"), Helmert(), Difference(), Polynomial()]


@pytest.mark.parametrize(
    ("coding", "columns", "rows"),
    [
        (Treatment(), ["mid", "hi", "top"], [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]),
        (Treatment("hi"), ["lo", "mid", "top"], [[1, 0, 0], [0, 1, 0], [0, 0, 0], [0, 0, 1]]),
        (Sum(), ["sum lo", "sum mid", "sum hi"], [[1, 0, 0], [0, 1, 0], [0, 0, 1], [-1, -1, -1]]),
        (
            Helmert(),
            ["helmert mid", "helmert hi", "helmert top"],
            [[-1, -1, -1], [1, -1, -1], [0, 2, -1], [0, 0, 3]],
        ),
        (
            Difference(),
            ["step to mid", "step to hi", "step to top"],
            np.array([[-3, -2, -1], [1, -2, -1], [1, 2, -1], [1, 2, 3]]) / 4,
        ),
        (
            Polynomial(),
            ["degree 1", "degree 2", "degree 3"],
            np.array([[-3, 1, -1], [-1, -1, 3], [1, -1, -3], [3, 1, 1]]) / np.sqrt([20, 4, 20]),
        ),
        (Custom([[1], [0], [0.5], [0]], ["mine"]), ["mine"], [[1], [0], [0.5], [0]]),
        (Custom([[1], [0], [2], [0]]), ["c1"], [[1], [0], [2], [0]]),
    ],
)
def test_each_coding(path, coding, columns, rows):
    coded = path.coding(Factor("f", LEVELS, coding))
    assert coded.columns == ("intercept", *(f"f[{name}]" for name in columns))
    assert coded.rows == LEVELS
    np.testing.assert_allclose(np.asarray(coded, float), np.insert(rows, 0, 1, axis=1), rtol=1e-15)


def test_polynomials_are_exactly_orthonormal_at_thirty_levels():
    factor = Factor("f", range(30), Polynomial())
    contrasts = exact.coding(factor).values[:, 1:]
    assert contrasts.T * contrasts == sympy.eye(29)
    np.testing.assert_allclose(
        numeric.coding(factor).values[:, 1:], np.array(contrasts, float), rtol=1e-15
    )


@pytest.mark.parametrize("old", CODINGS)
@pytest.mark.parametrize("new", CODINGS)
def test_a_between_any_two_codings(old, new):
    observed = ["hi", "hi", *LEVELS, "lo"]
    source, target = (exact.coding(Factor("f", LEVELS, each), observed) for each in (old, new))
    a = exact.reparameterization(source, target)
    assert (source.values * a.values - target.values).expand().is_zero_matrix
    assert (a.rows, a.columns) == (list(source.columns), list(target.columns))
    assert (exact.determinant(a) - a.values.det()).expand() == 0
    inverse = exact.inverse(a)
    assert (inverse.values * a.values).expand() == sympy.eye(4)
    assert inverse.rows == a.columns
    np.testing.assert_allclose(
        numeric.reparameterization(source, target), np.asarray(a, float), atol=1e-14
    )


def test_a_with_symbols():
    m, s = sympy.symbols("m s")
    xs = sympy.symbols("x:3")
    a = exact.reparameterization([[1, x] for x in xs], [[1, (x - m) / s] for x in xs])
    assert a.values == sympy.Matrix([[1, -m / s], [0, 1 / s]])
    assert exact.determinant([[m, 1], [1, s + 1]]) == m * s + m - 1


def test_dependence_is_seen_through_logarithms_and_radicals():
    log, root = sympy.log, sympy.sqrt
    assert exact.rank([[log(6), log(2) + log(3)], [1, 1]]) == 1
    assert exact.rank([[root(2), 2], [1, root(2)]]) == 1


def test_floats_in_a_sympy_matrix_are_read_as_written():
    third = sympy.Matrix([[0.333333333333333]])
    assert exact.determinant(third) == sympy.Rational(333333333333333, 10**15)


def test_units_do_not_decide_the_rank():
    source = np.array([[1, 1e-20], [1, 2e-20], [1, 4e-20]])
    a = numeric.reparameterization(source, source * [1, 1e20]).values
    np.testing.assert_allclose(a[[0, 1], [0, 1]], [1, 1e20])


@pytest.mark.parametrize(
    ("source", "target", "error", "message"),
    [
        ([[1, 0], [1, 0]], [[1, 1], [1, 1]], RankError, "the source has 2 columns but rank 1"),
        ([[1, 0], [0, 1]], [[1, 1], [1, 1]], RankError, "the target has 2 columns but rank 1"),
        ([[1, 0], [1, 1], [1, 2]], [[1, 0], [1, 1], [1, 4]], SpanError, "column 2 of the target"),
        ([[1, 0], [1, 1]], [[1], [1]], SpanError, "2 columns and the target has 1"),
        ([[1], [1]], [[1]], ShapeError, "2 rows, and the target has 1"),
    ],
)
def test_no_a_exists(path, source, target, error, message):
    with pytest.raises(error, match=message):
        path.reparameterization(source, target)


@pytest.mark.parametrize(
    ("coding", "values", "error", "message"),
    [
        (Treatment(), ["Lo"], LabelError, "unknown level 'Lo' of f"),
        (Sum("x"), None, LabelError, "unknown reference level 'x'"),
        (Custom([[1], [0]]), None, ShapeError, "needs 4 rows"),
        (Custom([[1]] * 4), None, RankError, "coding of f has 2 columns but rank 1"),
        (Custom([[1], [0], [0], [0]], ["a", "b"]), None, ShapeError, "need 1 names, got 2"),
    ],
)
def test_bad_codings_name_the_cause(path, coding, values, error, message):
    with pytest.raises(error, match=message):
        path.coding(Factor("f", LEVELS, coding), values)


def test_bad_factors_and_schemes():
    with pytest.raises(ShapeError, match="at least 2 levels"):
        Factor("f", ["only"])
    with pytest.raises(LabelError, match="unknown coding scheme 'dummy'"):
        named_coding("dummy")
    with pytest.raises(LabelError, match="helmert coding has no reference level"):
        named_coding("helmert", "a")
    with pytest.raises(ShapeError, match="must be square, got 1 × 2"):
        exact.determinant([[1, 2]])
