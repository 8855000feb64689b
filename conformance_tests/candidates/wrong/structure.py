"""Wrong codings, designs, permutations and predictors."""

import numpy as np

from logitcheck.adapters import reference as right

from .registry import wrong


def factor(levels, scheme, reference=None):
    """The arguments of `coding` for a factor with each level observed once."""
    return {"levels": levels, "values": levels, "scheme": scheme, "reference": reference}


@wrong("coding", witness=[factor(["lo", "mid", "hi"], "treatment", "lo")])
def sorts_levels():
    """Sorts the levels before coding them."""

    def coding(levels, values, scheme, reference):
        return right.coding(
            levels=sorted(levels), values=values, scheme=scheme, reference=reference
        )

    return coding


@wrong("coding", witness=[factor(["1", "2", "10"], "polynomial")])
def numeric_labels_as_scores():
    """Takes the labels as polynomial scores when they are increasing whole numbers."""

    def coding(levels, values, scheme, reference):
        result = right.coding(levels=levels, values=values, scheme=scheme, reference=reference)
        if scheme != "polynomial" or not all(level.isdecimal() for level in levels):
            return result
        scores = np.array([float(level) for level in levels])
        steps = np.diff(scores)
        if steps.min() <= 0 or steps.min() == steps.max():
            return result
        q, r = np.linalg.qr(np.vander(scores - scores.mean(), increasing=True))
        table = q * np.sign(np.diag(r))
        table[:, 0] = 1
        return table[[levels.index(value) for value in values]]

    return coding


@wrong("coding", witness=[factor(["a", "", "b"], "sum", "")])
def empty_reference_means_default():
    """Takes an empty reference label for a missing one, and uses the scheme's usual default."""

    def coding(levels, values, scheme, reference):
        reference = reference or {"treatment": levels[0], "sum": levels[-1]}.get(scheme)
        return right.coding(levels=levels, values=values, scheme=scheme, reference=reference)

    return coding


@wrong("coding", witness=[factor(["a", "b", "c"], "helmert"), factor(["c", "a", "b"], "helmert")])
def caches_coding_by_level_set():
    """Caches each level's row under the set of levels, forgetting their order."""
    tables = {}

    def coding(levels, values, scheme, reference):
        key = (frozenset(levels), scheme, reference)
        if key not in tables:
            table = right.coding(levels=levels, values=levels, scheme=scheme, reference=reference)
            tables[key] = dict(zip(levels, table, strict=True))
        return np.array([tables[key][value] for value in values])

    return coding


@wrong("design", witness=[{"blocks": [[[1, 0], [1, 2]]] * 2, "rows": "observation"}])
def kronecker_moves_columns():
    """Builds a shared design by observation as kron(X, I), which moves the columns too."""

    def design(blocks, rows):
        if rows == "observation" and all(np.array_equal(z, blocks[0]) for z in blocks):
            return np.kron(blocks[0], np.eye(len(blocks)))
        return right.design(blocks=blocks, rows=rows)

    return design


@wrong("design", witness=[{"blocks": [[[1, 2000.0]], [[1, 2000.01]]], "rows": "logit"}])
def close_blocks_count_as_shared():
    """Detects shared predictors with allclose, and then repeats the first block."""

    def design(blocks, rows):
        first = blocks[0]
        if all(z.shape == first.shape and np.allclose(z, first) for z in blocks):
            blocks = [first] * len(blocks)
        return right.design(blocks=blocks, rows=rows)

    return design


@wrong("design", witness=[{"blocks": [[[1], [1]], [[0.5], [2.5]]], "rows": "logit"}])
def storage_type_from_first_block():
    """Stores the design as integers when the first block holds only zeros and ones."""

    def design(blocks, rows):
        result = right.design(blocks=blocks, rows=rows)
        return np.trunc(result) if np.isin(blocks[0], (0, 1)).all() else result

    return design


@wrong(
    "design",
    witness=[
        {"blocks": [[[1, 2]], [[3]]], "rows": "logit"},
        {"blocks": [[[1]], [[2, 3]]], "rows": "logit"},
    ],
)
def reuses_uncleared_design_buffer():
    """Keeps the last output while its shape and row order fit, and writes only the blocks."""
    last = {}

    def design(blocks, rows):
        result = np.array(right.design(blocks=blocks, rows=rows))
        written = np.array(right.design(blocks=[np.ones_like(z) for z in blocks], rows=rows))
        key = (result.shape, rows)
        result = np.where(written == 1, result, last.get(key, 0.0))
        last.clear()
        last[key] = result
        return result.copy()

    return design


def tied(blocks, parameters):
    """The arguments of `constrained_design`, by logit."""
    return {"blocks": blocks, "rows": "logit", "parameters": parameters}


def distinct(parameters):
    """The names in order of first appearance."""
    return list(dict.fromkeys(name for names in parameters for name in names))


@wrong("constrained_design", witness=[tied([[[1, 2]], [[1, 3]]], [["a1", "x"], ["a2", "x"]])])
def shared_parameters_come_last():
    """Puts the parameters that are shared after those that are not."""

    def constrained_design(blocks, rows, parameters):
        result = np.array(right.constrained_design(blocks=blocks, rows=rows, parameters=parameters))
        shared = [sum(name in names for names in parameters) > 1 for name in distinct(parameters)]
        return result[:, np.argsort(shared, kind="stable")]

    return constrained_design


@wrong("constrained_design", witness=[tied([[[1, 2, -2]], [[1]]], [["a", "x", "x"], ["b"]])])
def prunes_cancelled_columns():
    """Leaves out a parameter whose nonzero columns add up to zero."""

    def constrained_design(blocks, rows, parameters):
        result = np.array(right.constrained_design(blocks=blocks, rows=rows, parameters=parameters))
        sizes = [np.abs(z) for z in blocks]
        stored = right.constrained_design(blocks=sizes, rows=rows, parameters=parameters)
        return result[:, result.any(axis=0) | ~np.any(stored, axis=0)]

    return constrained_design


@wrong("constrained_design", witness=[tied([[[1, 2]], [[3]]], [["a"], ["b", "c"]])])
def counts_names_only_in_total():
    """Flattens the names before counting them, so that they may belong to the wrong blocks."""

    def constrained_design(blocks, rows, parameters):
        flat = [name for names in parameters for name in names]
        if len(parameters) == len(blocks) and len(flat) == sum(z.shape[1] for z in blocks):
            names = iter(flat)
            parameters = [[next(names) for _ in z.T] for z in blocks]
        return right.constrained_design(blocks=blocks, rows=rows, parameters=parameters)

    return constrained_design


@wrong(
    "constrained_design",
    witness=[tied([[[2]], [[3]]], [[f"log(household_income_per_head):wave{k}"] for k in (1, 2)])],
)
def truncates_long_names():
    """Holds the names in a 32-character array, so that long ones with one prefix are tied."""

    def constrained_design(blocks, rows, parameters):
        parameters = [np.array(names, dtype="U32").tolist() for names in parameters]
        return right.constrained_design(blocks=blocks, rows=rows, parameters=parameters)

    return constrained_design


@wrong("permutation", witness=[{"n": 3, "logits": 2}])
def transposes_permutation():
    """Gives the inverse permutation."""

    def permutation(n, logits):
        return right.permutation(n=logits, logits=n)

    return permutation


@wrong("permutation", witness=[{"n": 90, "logits": 3}])
def index_type_fits_factors_only():
    """Picks an index type that holds n and J, in which the positions up to nJ wrap round."""

    def permutation(n, logits):
        positions = np.argmax(right.permutation(n=n, logits=logits), axis=1)
        return np.eye(n * logits)[positions.astype(np.min_scalar_type(max(n, logits)))]

    return permutation


@wrong("permutation", witness=[{"n": 2, "logits": 11}])
def sorts_logit_numbers_as_text():
    """Orders each observation's logits by name, so that logit 10 comes before logit 2."""

    def permutation(n, logits):
        order = sorted(range(logits), key=lambda j: f"logit{j + 1}")
        return np.eye(n * logits)[[j * n + i for i in range(n) for j in order]]

    return permutation


@wrong("permutation", witness=[{"n": 2, "logits": 12}, {"n": 21, "logits": 2}])
def cache_key_runs_digits_together():
    """Caches under n and J joined with no separator, so that (2, 12) is also (21, 2)."""
    cache = {}

    def permutation(n, logits):
        key = f"{n}{logits}"
        if key not in cache:
            cache[key] = right.permutation(n=n, logits=logits)
        return np.array(cache[key])

    return permutation


def linear(blocks, coefficients, rows="logit"):
    """The arguments of `predictors`."""
    return {"blocks": blocks, "coefficients": coefficients, "rows": rows}


@wrong("predictors", witness=[linear([[[1], [2]], [[3], [4]]], [1, 1], "observation")])
def ignores_row_order():
    """Always lists the predictors by logit."""

    def predictors(blocks, coefficients):
        return right.predictors(blocks=blocks, coefficients=coefficients, rows="logit")

    return predictors


@wrong("predictors", witness=[linear([[[1, i % 7] for i in range(600)]], [1, 0.5])])
def skips_last_partial_chunk():
    """Works through more than 512 observations in chunks, and leaves the remainder at 0."""

    def predictors(blocks, coefficients, rows):
        blocks = [z.copy() for z in blocks]
        for z in blocks:
            if len(z) > 512:
                z[len(z) // 512 * 512 :] = 0
        return right.predictors(blocks=blocks, coefficients=coefficients, rows=rows)

    return predictors


@wrong("predictors", witness=[linear([[[1], [2]], [[3]]], [1, 2])])
def broadcasts_one_row_block():
    """Broadcasts a later block of one row over all the observations."""

    def predictors(blocks, coefficients, rows):
        blocks = [np.broadcast_to(z, (len(blocks[0]), z.shape[1])) for z in blocks]
        return right.predictors(blocks=blocks, coefficients=coefficients, rows=rows)

    return predictors


@wrong("predictors", witness=[linear([[[1, 3e12]]], [0.5, 2e-13])])
def skips_tiny_coefficients():
    """Passes over coefficients below 1e-12, however large their predictors are."""

    def predictors(blocks, coefficients, rows):
        active = np.where(np.abs(coefficients) < 1e-12, 0.0, coefficients)
        return right.predictors(blocks=blocks, coefficients=active, rows=rows)

    return predictors
