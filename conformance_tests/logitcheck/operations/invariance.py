"""A new baseline or a recoding changes no probability and no pairwise result."""

from functools import partial

from logitcheck_reference.structure.labels import Response
from logitcheck_reference.structure.transforms import LinearMap, rebasing, recoding

from ..cases.case import Args
from ..cases.sampler import Sampler
from ..checks import Identity, Relation
from ..checks.check import Draw
from ..checks.identity import same_fields
from ..judging.operation import Operation


def invariances(operation: Operation, draw: Draw) -> list[Identity]:
    return [
        Identity(operation, "baseline-invariance", partial(_new_baseline, operation, draw)),
        Identity(operation, "recoding-invariance", partial(_recoding, operation, draw)),
    ]


def rebasing_map(args: Args, new_baseline: str) -> LinearMap:
    """For logits that share their predictors."""
    response = Response(args["categories"], args["baseline"])
    columns = [str(k) for k in range(len(args["coefficients"]) // len(response.logits))]
    return rebasing(response, [columns] * len(response.logits), new_baseline)


def _transformed(args: Args, apply: LinearMap) -> Args:
    changed = args | {"coefficients": apply(args["coefficients"])}
    if "covariance" in args:
        changed["covariance"] = apply(apply(args["covariance"]).T)
    return changed


def _new_baseline(operation: Operation, draw: Draw, sampler: Sampler) -> Relation:
    sampler.share()
    args = draw(sampler)
    new = sampler.choice([name for name in args["categories"] if name != args["baseline"]])
    rebased = _transformed(args, rebasing_map(args, new)) | {"baseline": new}
    return Relation([(operation, args), (operation, rebased)], same_fields)


def _recoding(operation: Operation, draw: Draw, sampler: Sampler) -> Relation:
    args = draw(sampler)
    # Scaled down so that the logits stay moderate.
    matrices = [matrix / 4 for matrix in sampler.per_logit(sampler.nonsingular)]
    in_new_columns = args | {
        name: [z @ matrix for z, matrix in zip(args[name], matrices, strict=True)]
        for name in ("blocks", "point", "versus")
        if name in args
    }
    return Relation(
        [(operation, in_new_columns), (operation, _transformed(args, recoding(matrices)))],
        same_fields,
    )
