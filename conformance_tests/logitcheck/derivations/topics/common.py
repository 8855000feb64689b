"""Steps that state the data, which several topics begin with."""

from collections.abc import Sequence
from typing import Any

from logitcheck_reference import Labelled

from ..document import Step
from ..givens import Givens
from ..terms import define, step


def listed(labels: Sequence[object]) -> str:
    *others, last = map(str, labels)
    return f"{', '.join(others)} and {last}" if others else last


def the_response(givens: Givens) -> Step:
    response = givens.response
    return step(
        "The categories are {}, and the baseline is {}. So {} {} a logit.",
        listed(response.categories),
        response.baseline,
        listed(response.logits),
        "each have" if len(response.logits) > 1 else "has",
        given=True,
    )


def the_blocks(givens: Givens) -> Step:
    blocks = givens.blocks
    if givens.shared and all(block.values == blocks[0].values for block in blocks):
        words = "Every logit has the design $X$, with a row for each observation."
        return step(words, show=[define("X", blocks[0])], given=True)
    own = [
        define("Z", block, logit) for logit, block in zip(givens.model.logits, blocks, strict=True)
    ]
    return step("Each logit has a design of its own.", show=own, given=True)


def the_coefficients(givens: Givens) -> Step:
    beta = givens.estimates.coefficients
    return step("The coefficients are stacked by logit.", show=[define("β", beta)], given=True)


def the_covariance(givens: Givens) -> Step:
    sigma = givens.estimates.covariance
    return step("Their covariance is in the same order.", show=[define("Σ", sigma)], given=True)


def the_point(givens: Givens, words: str, letter: str, point: Sequence[Any]) -> Step:
    model = givens.model
    vectors = [Labelled(z, names) for z, names in zip(point, model.columns, strict=True)]
    if givens.shared and all(z == point[0] for z in point):
        return step(
            f"{words}, every logit has this design vector.",
            show=[define(letter, vectors[0])],
            given=True,
        )
    own = [define(letter, z, logit) for logit, z in zip(model.logits, vectors, strict=True)]
    return step(f"{words}, each logit has its own design vector.", show=own, given=True)
