"""Wrong reparameterizations, recodings and changes of baseline."""

import numpy as np

from logitcheck.adapters import reference as right

from .registry import wrong

TREATMENT = [[1, 0, 0], [1, 1, 0], [1, 0, 1]]
SUM = [[1, 1, 0], [1, 0, 1], [1, -1, -1]]
CORRELATED = [[0.1, 0.06], [0.06, 0.2]]


@wrong("reparameterization", witness=[{"source": TREATMENT, "target": SUM}])
def exchanges_source_and_target():
    """Gives the inverse of A."""

    def reparameterization(source, target):
        return right.reparameterization(source=target, target=source)

    return reparameterization


@wrong(
    "reparameterization",
    witness=[{"source": (np.eye(8) / 8).tolist(), "target": np.eye(8).tolist()}],
)
def tests_rank_by_determinant():
    """Calls a source singular when the determinant of its cross product is below 1e-12."""

    def reparameterization(source, target):
        if abs(np.linalg.det(source.T @ source)) < 1e-12:
            raise ValueError("the source is rank deficient")
        return right.reparameterization(source=source, target=target)

    return reparameterization


@wrong(
    "reparameterization",
    witness=[
        {
            "source": [[1, i % 5] for i in range(120)],
            "target": [[1, i % 5 + (i >= 110)] for i in range(120)],
        }
    ],
)
def checks_span_on_leading_rows():
    """Solves and checks on the first 100 rows alone, whenever they have full rank."""

    def reparameterization(source, target):
        if len(source) == len(target) > 100:
            head = source[:100]
            if np.linalg.matrix_rank(head) == source.shape[1]:
                source, target = head, target[:100]
        return right.reparameterization(source=source, target=target)

    return reparameterization


@wrong("reparameterization", witness=[{"source": [[1], [2]], "target": [[1.000004], [2.000008]]}])
def snaps_to_integers():
    """Tidies A by rounding every entry that is close to an integer."""

    def reparameterization(source, target):
        result = np.array(right.reparameterization(source=source, target=target))
        return np.where(np.isclose(result, result.round()), result.round(), result)

    return reparameterization


def recoding(matrices, coefficients, covariance):
    """The arguments of `recode`."""
    return {"matrices": matrices, "coefficients": coefficients, "covariance": covariance}


@wrong("recode", witness=[recoding([[[2]], [[3]]], [1, 2], CORRELATED)])
def recodes_logits_separately():
    """Leaves the covariances between logits at 0."""

    def recode(matrices, coefficients, covariance):
        result = right.recode(matrices=matrices, coefficients=coefficients, covariance=covariance)
        logit = np.repeat(range(len(matrices)), [len(a) for a in matrices])
        return {**result, "covariance": result["covariance"] * np.equal.outer(logit, logit)}

    return recode


@wrong(
    "recode", witness=[recoding([[[0, 0, 1], [1, 0, 0], [0, 1, 0]]], [1, 2, 3], np.eye(3).tolist())]
)
def permutes_backwards():
    """Applies a permutation matrix by indexing, in the wrong direction."""

    def permutes(a):
        return np.isin(a, (0, 1)).all() and (a.sum(0) == 1).all() and (a.sum(1) == 1).all()

    def recode(matrices, coefficients, covariance):
        matrices = [a.T if permutes(a) else a for a in matrices]
        return right.recode(matrices=matrices, coefficients=coefficients, covariance=covariance)

    return recode


@wrong("recode", witness=[recoding([[[2]], [[3]], [[2]]], [1, 2, 3], np.eye(3).tolist())])
def compares_only_end_matrices():
    """Takes the matrices as shared when their sizes agree and the first equals the last."""

    def recode(matrices, coefficients, covariance):
        if len({a.shape for a in matrices}) == 1 and np.array_equal(matrices[0], matrices[-1]):
            matrices = [matrices[0]] * len(matrices)
        return right.recode(matrices=matrices, coefficients=coefficients, covariance=covariance)

    return recode


@wrong("recode", witness=[recoding([[[1, 1], [0, 1]]], [1, 2], [[2e-15, 0], [0, 3e-15]])])
def zaps_small_covariances():
    """Clears every entry of the new covariance below 1e-14 as rounding noise."""

    def recode(matrices, coefficients, covariance):
        result = right.recode(matrices=matrices, coefficients=coefficients, covariance=covariance)
        new = np.array(result["covariance"])
        return {**result, "covariance": np.where(np.abs(new) < 1e-14, 0.0, new)}

    return recode


def rebasing(**changes):
    """The arguments of `rebase` for a small fit, with some changed."""
    return {
        "categories": ["a", "b", "c"],
        "baseline": "c",
        "new_baseline": "a",
        "coefficients": [0.2, -0.4],
        "covariance": CORRELATED,
        **changes,
    }


def rebased(categories, baseline, new_baseline, coefficients, covariance):
    """The right answer, from positional arguments."""
    return right.rebase(
        categories=categories,
        baseline=baseline,
        new_baseline=new_baseline,
        coefficients=coefficients,
        covariance=covariance,
    )


@wrong("rebase", witness=[rebasing()])
def old_baseline_takes_vacant_place():
    """Puts the old baseline's logit where the new baseline's was."""

    def rebase(categories, baseline, new_baseline, coefficients, covariance):
        result = rebased(categories, baseline, new_baseline, coefficients, covariance)
        logits = [c for c in categories if c != new_baseline]
        places = [baseline if c == new_baseline else c for c in categories if c != baseline]
        index = np.arange(len(coefficients)).reshape(len(logits), -1)
        order = index[[logits.index(c) for c in places]].ravel()
        return {
            "coefficients": np.array(result["coefficients"])[order],
            "covariance": np.array(result["covariance"])[np.ix_(order, order)],
        }

    return rebase


@wrong("rebase", witness=[rebasing(baseline="z", new_baseline="z")])
def same_baseline_skips_checks():
    """Returns the fit unchecked when the new baseline is the old one."""

    def rebase(categories, baseline, new_baseline, coefficients, covariance):
        if new_baseline == baseline:
            return {"coefficients": coefficients, "covariance": covariance}
        return rebased(categories, baseline, new_baseline, coefficients, covariance)

    return rebase


@wrong("rebase", witness=[rebasing(categories=["a:x", "a", "c"])])
def finds_block_by_name_prefix():
    """Finds the new baseline's coefficients by the prefix "label:", which a longer label shares."""

    def rebase(categories, baseline, new_baseline, coefficients, covariance):
        if new_baseline in categories:
            new_baseline = next(c for c in categories if f"{c}:".startswith(f"{new_baseline}:"))
        return rebased(categories, baseline, new_baseline, coefficients, covariance)

    return rebase


@wrong("rebase", witness=[rebasing(coefficients=[0.2, 0], covariance=[[0.1, 0], [0, 0]])])
def fixed_zeros_stay_zero():
    """Takes a zero coefficient with zero variance as absent, and keeps it at 0."""

    def rebase(categories, baseline, new_baseline, coefficients, covariance):
        result = rebased(categories, baseline, new_baseline, coefficients, covariance)
        present = (coefficients != 0) | (np.diag(covariance) != 0)
        present = present.reshape(len(categories) - 1, -1)
        present = np.insert(present, categories.index(baseline), True, axis=0)
        present = np.delete(present, categories.index(new_baseline), axis=0).ravel()
        return {
            "coefficients": result["coefficients"] * present,
            "covariance": result["covariance"] * np.outer(present, present),
        }

    return rebase
