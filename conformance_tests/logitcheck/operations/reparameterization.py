"""`reparameterization`: the matrix A between two designs of one space."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from logitcheck_reference import ModelError
from logitcheck_reference.certified.rationals import reduce
from logitcheck_reference.structure import Array
from logitcheck_reference.structure.span import change_of_basis

from ..cases.case import Args, Case, Spoiler
from ..cases.sampler import Sampler
from ..checks import Identity, Refusal, Relation, Sampled, Sequel, Worked
from ..judging.bounds import norm
from ..judging.claims import Claim
from ..judging.operation import Operation
from ..judging.precision import Precision
from ..judging.quantity import WHOLE, Expected, bounded, floats
from .coding import coded

_MAX_CONDITION = 1e4
_MAX_RELATIVE_BOUND = 0.05
_CLEAR_MARGIN, _LEAST_MISS = 0.02, 1e-3


@lru_cache(maxsize=4)
def solve(case: Case) -> Array:
    return change_of_basis(case.exact["source"], case.exact["target"], reduce)


def relative_bound(source: Array, precision: Precision) -> float:
    """Wide enough for the normal equations, the least stable of the usual routes."""
    n, p = source.shape
    error = precision.gamma(p * (n + 3 * p + 1)) * float(np.linalg.cond(source)) ** 2
    return 2 * error / (1 - error) if error < 1 else np.inf


def expect(case: Case, precision: Precision) -> Expected:
    matrix = solve(case)
    value = floats(matrix)
    bound = relative_bound(case.floats["source"], precision) * np.linalg.norm(value, axis=0)
    return {WHOLE: bounded(matrix, bound, norm(value), precision, rational=True)}


def is_clear(case: Case, precision: Precision) -> bool:
    """Valid and well conditioned, or invalid by a margin that rounding cannot explain."""
    source, target = case.floats["source"], case.floats["target"]
    if case.invalid:
        return _is_clearly_invalid(source, target)
    try:
        solve(case)
    except ModelError:
        return False
    limit = 100 if precision.arithmetic == "float32" else _MAX_CONDITION
    if max(np.linalg.cond(source), np.linalg.cond(target)) > limit:
        return False
    return relative_bound(source, precision) < _MAX_RELATIVE_BOUND


def _is_clearly_invalid(source: Array, target: Array) -> bool:
    if source.shape != target.shape:
        return True
    if min(np.linalg.matrix_rank(source), np.linalg.matrix_rank(target)) < source.shape[1]:
        return True
    residual = source @ np.linalg.lstsq(source, target)[0] - target
    return bool(np.abs(residual).max() > max(_CLEAR_MARGIN * np.abs(target).max(), _LEAST_MISS))


REPARAMETERIZATION = Operation(
    "reparameterization", {WHOLE: ("column", "column")}, expect, is_fair=is_clear
)


def draw(sampler: Sampler) -> Args:
    designs = (_two_codings if sampler.chance(1 / 3) else _two_bases)(sampler)
    if sampler.tier == "graded":
        reach = sampler.by_precision(4, 1)
        designs = [z * 2.0 ** sampler.integers(-reach, reach, z.shape[1]) for z in designs]
    elif sampler.tier == "scaled":
        designs = [z * 2.0 ** sampler.choice([-12, -8, 0, 8]) for z in designs]
    return {"source": designs[0] + 0.0, "target": designs[1] + 0.0}


def _two_codings(sampler: Sampler) -> list[Array]:
    """One factor in two codings. The first rows often repeat a level, as sorted data does."""
    levels = list(sampler.shape.levels)
    values = levels + sampler.random.choices(
        levels, k=0 if sampler.special(0.4) else sampler.shape.n
    )
    values = sorted(values) if sampler.chance(0.5) else sampler.shuffled(values)
    designs = []
    for scheme in sampler.random.choices(["treatment", "sum", "helmert"], k=2):
        reference = None if scheme == "helmert" else sampler.choice(levels)
        args = {"levels": levels, "values": values, "scheme": scheme, "reference": reference}
        designs.append(floats(coded(args)))
    return designs


def _two_bases(sampler: Sampler) -> list[Array]:
    """X·B₁ and X·B₂, with few enough bits that both are exact. A = B₁⁻¹B₂ is seldom dyadic."""
    width = min(sampler.shape.widths[0] + sampler.choice([0, 1]), 12)
    extra = sampler.integers(-3, 3, 0 if sampler.special(0.3) else sampler.shape.n, width)
    base = np.vstack([sampler.nonsingular(width), extra])
    if sampler.tier == "nearly":
        plain = np.eye(width) if sampler.chance(0.5) else sampler.nonsingular(width)
        return [base, base @ sampler.nudged(plain)]
    if sampler.tier not in ("dyadic", "patterned"):
        steps = sampler.by_precision(2**30, 2**10)
        base += sampler.integers(-steps, steps, *base.shape) / steps / 8
    if sampler.tier == "cancelling":
        base[:, -1] += base[:, 0] * sampler.by_precision(16, 2)
    base = base[sampler.shuffled(range(len(base)))]
    if sampler.chance(0.2):
        base = np.vstack([base[:1] * sampler.choice([0, 1]), base])
    first = np.eye(width) if sampler.chance(0.4) else sampler.nonsingular(width)
    return [base @ first, base @ sampler.nonsingular(width)]


def inverse(sampler: Sampler) -> Relation:
    args = draw(sampler)
    swapped = {"source": args["target"], "target": args["source"]}
    identity = Claim.known(np.eye(args["source"].shape[1], dtype=int))
    return Relation(
        [(REPARAMETERIZATION, args), (REPARAMETERIZATION, swapped)],
        lambda forth, back: [(forth.whole @ back.whole, identity)],
    )


def _changing(change: Callable[[Array], Array], *names: str) -> Callable[[Args], Args | None]:
    def apply(args: Args) -> Args | None:
        return {name: change(args[name]) for name in names} if args["source"].shape[1] > 1 else None

    return apply


def _repeat_column(design: Array) -> Array:
    return np.hstack([design, design[:, :1]])


def _add_zeros(design: Array) -> Array:
    return np.hstack([design, design[:, :1] * 0])


def _last_is_first(design: Array) -> Array:
    return _repeat_column(design[:, :-1])


def _stray_row(at: int) -> Callable[[Args], Args]:
    """Repeat a row of both designs, and change the copy in the target."""

    def apply(args: Args) -> Args:
        source, target = (np.vstack([args[name], args[name][-1:]]) for name in ("source", "target"))
        target[-1, at] += abs(target).max()
        return {"source": source, "target": target}

    return apply


DEFICIENT = [
    Spoiler("both designs repeat a column", _changing(_repeat_column, "source", "target")),
    Spoiler("both designs have a column of zeros", _changing(_add_zeros, "source", "target")),
    Spoiler(
        "the designs are equal, and repeat a column",
        lambda args: dict.fromkeys(("source", "target"), _repeat_column(args["source"])),
    ),
    Spoiler("the source repeats a column", _changing(_last_is_first, "source")),
    Spoiler("the target repeats a column", _changing(_last_is_first, "target")),
    Spoiler(
        "the designs have fewer rows than columns",
        _changing(lambda design: design[: design.shape[1] - 1], "source", "target"),
    ),
]
OTHER_SPAN = [
    Spoiler("the target's last column is outside the span of the source", _stray_row(-1)),
    Spoiler("the target's first column is outside the span of the source", _stray_row(0)),
    Spoiler("the target spans only part of the source", _changing(lambda z: z[:, :-1], "target")),
    Spoiler("the source spans only part of the target", _changing(lambda z: z[:, :-1], "source")),
]
OTHER_ROWS = [
    Spoiler(f"the {name} has a row too many", _changing(lambda z: np.vstack([z, z[:1]]), name))
    for name in ("source", "target")
]

CHECKS = [
    Worked(REPARAMETERIZATION),
    Sampled(REPARAMETERIZATION, "value", draw),
    Sequel(REPARAMETERIZATION, draw, 0.2),
    Identity(REPARAMETERIZATION, "inverse", inverse),
    Refusal(REPARAMETERIZATION, "rank", draw, DEFICIENT),
    Refusal(REPARAMETERIZATION, "span", draw, OTHER_SPAN),
    Refusal(REPARAMETERIZATION, "mismatch", draw, OTHER_ROWS),
]
