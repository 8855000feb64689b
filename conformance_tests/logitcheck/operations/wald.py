"""`wald`: inference on any contrast."""

import numpy as np

from logitcheck_reference.structure.contrasts import pair_contrast
from logitcheck_reference.structure.labels import Response

from ..cases.case import Args, Case
from ..cases.sampler import Sampler
from ..checks import Identity, Relation
from ..checks.spoilers import resized
from ..judging.inference import expect_inference
from ..judging.precision import Precision
from ..judging.quantity import Expected
from .inference import draw_fit, inference_checks, inference_operation, mirrored


def expect(case: Case, precision: Precision) -> Expected:
    magnitude = np.abs(case.floats["contrast"])
    return expect_inference(case, precision, case["contrast"], magnitude, len(magnitude))


WALD = inference_operation("wald", expect)


def draw(sampler: Sampler, singular: bool = False) -> Args:
    response, (point,) = sampler.response(), sampler.points(1)
    contrast = np.concatenate(point)
    match sampler.choice(["any", "any", "pair", "pair", "one coefficient"]):
        case "pair":
            a, b = sampler.random.sample(response["categories"], 2)
            contrast = pair_contrast(Response(**response), point, a, b)
        case "one coefficient" if sampler.tier in ("dyadic", "full"):
            contrast = np.eye(len(contrast))[sampler.random.randrange(len(contrast))]
        case _:
            contrast *= sampler.entries(len(contrast)).clip(-1, 1)
    return response | {"contrast": contrast + 0.0} | draw_fit(sampler, [point], singular)


def antisymmetry(sampler: Sampler) -> Relation:
    args = draw(sampler)
    return Relation([(WALD, args), (WALD, args | {"contrast": 0.0 - args["contrast"]})], mirrored)


CHECKS = [
    *inference_checks(WALD, draw, lambda args: args["contrast"], resized("contrast")),
    Identity(WALD, "antisymmetry", antisymmetry),
]
