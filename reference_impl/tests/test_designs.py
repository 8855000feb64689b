import numpy as np
import pandas as pd
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from logitcheck_reference import EntryError, LabelError, Model, ShapeError, exact, numeric

TRAVEL = Model(["bus", "car", "train"], "car", {"bus": ["one", "x", "w"], "train": ["one"]})
BLOCKS = {"train": [[7], [8]], "bus": [[1, 2, 3], [4, 5, 6]]}


def values(labelled):
    return np.asarray(labelled, float).tolist()


def test_both_row_orders_with_their_labels(path):
    by_logit = path.design(TRAVEL, BLOCKS)
    assert values(by_logit) == [[1, 2, 3, 0], [4, 5, 6, 0], [0, 0, 0, 7], [0, 0, 0, 8]]
    assert list(by_logit.rows) == [(1, "bus"), (2, "bus"), (1, "train"), (2, "train")]
    assert by_logit.columns == (("bus", "one"), ("bus", "x"), ("bus", "w"), ("train", "one"))
    by_observation = path.design(TRAVEL, BLOCKS, "observation")
    assert values(by_observation) == [[1, 2, 3, 0], [0, 0, 0, 7], [4, 5, 6, 0], [0, 0, 0, 8]]
    assert list(by_observation.rows) == [(1, "bus"), (1, "train"), (2, "bus"), (2, "train")]
    assert by_observation.at((2, "bus"), ("bus", "w")) == 6


def test_predictor_order_skips_logits_that_have_run_out(path):
    model = Model(range(4), 0, {1: ["ab", "c"], 2: ["a"], 3: [*"abc"]}, "predictor")
    design = path.design(model, [[[1, 2]], [[3]], [[4, 5, 6]]])
    assert [str(label) for label in design.columns] == ["1:ab", "2:a", "3:a", "1:c", "3:b", "3:c"]
    assert values(design) == [[1, 0, 0, 2, 0, 0], [0, 3, 0, 0, 0, 0], [0, 0, 4, 0, 5, 6]]


@settings(derandomize=True, database=None, deadline=None, max_examples=25)
@given(st.integers(1, 4), st.integers(1, 4), st.integers(1, 3))
def test_kronecker_forms_with_symbolic_entries(n, logits, width):
    x = sympy.Matrix(n, width, lambda i, k: sympy.Symbol(f"x{i}{k}"))
    columns = [f"c{k}" for k in range(width)]
    model, by_predictor = (Model(range(logits + 1), 0, columns, o) for o in ("logit", "predictor"))
    block, p = exact.design(model, x).values, exact.permutation(model, n).values
    assert block == sympy.kronecker_product(sympy.eye(logits), x)
    assert p * block == exact.design(model, x, "observation").values
    assert exact.design(by_predictor, x, "observation").values == sympy.kronecker_product(
        x, sympy.eye(logits)
    )
    assert values(numeric.permutation(model, n)) == values(p)


@pytest.mark.parametrize("rows", ["logit", "observation"])
@pytest.mark.parametrize("order", ["logit", "predictor"])
def test_constrained_design_is_the_design_times_c(path, rows, order):
    model = Model(
        TRAVEL.categories, "car", dict(zip(TRAVEL.logits, TRAVEL.columns, strict=True)), order
    )
    parameters = {"bus": ["z", "a", "z"], "train": ["a"]}
    constrained = path.constrained_design(model, BLOCKS, parameters, rows)
    c = path.constraint_matrix(model, parameters)
    assert constrained.columns == c.columns == ["z", "a"]
    assert (
        values(constrained)
        == (np.asarray(path.design(model, BLOCKS, rows), float) @ np.asarray(c, float)).tolist()
    )
    assert constrained.at((2, "bus"), "z") == 10


def test_a_large_design_is_sparse_and_prints_briefly():
    model = Model(range(5), 0, ["a", "b"])
    design = numeric.design(model, np.ones((100_000, 2)), "observation")
    assert design.values.nnz == 800_000
    assert design.rows[-1] == (100_000, "4")
    assert repr(design).endswith("… 399960 more rows")


def test_printing_shows_labels():
    assert repr(exact.design(TRAVEL, BLOCKS)).splitlines()[:2] == [
        "            bus:one  bus:x  bus:w  train:one",
        "(1, bus)          1      2      3          0",
    ]


@pytest.mark.parametrize(
    ("blocks", "error", "message"),
    [
        (
            [[[1, 2, 3]], [[1], [2]]],
            ShapeError,
            r"one row for each observation, but they have \[1, 2\]",
        ),
        ([[[1, 2]], [[1]]], ShapeError, "'bus' has 3 columns, but its blocks have 2"),
        ([[[1, 2, 3]]] * 3, ShapeError, "3 categories make 2 logits, but there are 3 blocks"),
        ({"bus": [[1, 2, 3]], "car": [[1]]}, LabelError, r"the logits are \['bus', 'train'\]"),
        ([[[1, 2, float("nan")]], [[1]]], EntryError, "blocks.*nan"),
        ([[[1, 2, "1 + 1"]], [[1]]], EntryError, "blocks"),
        ([np.zeros((0, 3)), np.zeros((0, 1))], ShapeError, "non-empty"),
        ([pd.DataFrame({"x": [1], "one": [1], "w": [1]}), [[1]]], LabelError, "labelled"),
    ],
)
def test_bad_blocks_name_the_cause(path, blocks, error, message):
    with pytest.raises(error, match=message):
        path.design(TRAVEL, blocks)


def test_an_unknown_row_order_is_refused(path):
    with pytest.raises(LabelError, match="unknown row order 'obs'"):
        path.design(TRAVEL, BLOCKS, "obs")


def test_p_needs_an_observation(path):
    with pytest.raises(ShapeError, match="at least 1 observation"):
        path.permutation(TRAVEL, 0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["a"], "a", ["x"]), "at least 2 categories"),
        ((["a", "b", "a"], "a", ["x"]), "'a' appears more than once among the categories"),
        ((["a", "b"], "c", ["x"]), "unknown baseline category 'c'"),
        ((["a", "b"], "a", "xy"), "not the one string 'xy'"),
        ((["a", "b"], "a", []), "at least 1 column"),
        ((["a", "b"], "a", ["x"], "column"), "unknown coefficient order"),
    ],
)
def test_bad_models_name_the_cause(arguments, message):
    with pytest.raises(ValueError, match=message):
        Model(*arguments)


def test_exact_entries_are_read_as_written():
    model = Model(["a", "b"], "a", [*"pqrst"])
    row = exact.design(model, [[0.2, "3/8", "E", "-1.5e-2", sympy.Float("0.1") * sympy.pi]]).values
    rational = sympy.Rational
    assert list(row) == [
        rational(1, 5),
        rational(3, 8),
        sympy.Symbol("E", real=True),
        rational(-3, 200),
        sympy.pi / 10,
    ]
