"""One function for each topic, which yields the steps of its derivation."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...errors import CannotCheck
from ..document import Step
from ..givens import Givens
from ..setting import Setting, TopicName
from .baseline import baseline
from .checklist import checklist
from .codings import coding, recoding
from .designs import designs
from .likelihood import probabilities, saturated
from .pairs import contrast, odds


class Topic(NamedTuple):
    title: str
    derive: Callable[[Givens], Iterator[Step]]
    cues: tuple[str, ...]
    """Settings that call for it when no topic is named."""
    question: str


TOPICS: dict[TopicName, Topic] = {
    "coding": Topic(
        "A coding",
        coding,
        ("levels", "values", "scheme"),
        "Write the design rows of these observations.",
    ),
    "recoding": Topic(
        "From one coding to another",
        recoding,
        ("to_scheme", "to_reference", "source"),
        "Find the matrix A between the two designs, with its determinant and inverse, and turn the "
        "coefficients into those of the first design.",
    ),
    "designs": Topic(
        "The stacked designs",
        designs,
        ("blocks", "n", "parameters", "rows"),
        "Write the design stacked by logit and by observation, the matrix P between them, and the "
        "linear predictors in both orders.",
    ),
    "baseline": Topic(
        "A new baseline",
        baseline,
        ("new_baseline",),
        "Find the coefficients and their covariance against the new baseline.",
    ),
    "contrast": Topic(
        "A pairwise contrast",
        contrast,
        ("a", "b", "point"),
        "Find the contrast vector, the log odds and its variance. What would the variance be if "
        "the covariance between the logits were dropped?",
    ),
    "odds": Topic(
        "Odds and odds ratios",
        odds,
        ("versus", "level"),
        "Find the odds at each point and their ratio, each with its Wald interval.",
    ),
    "probabilities": Topic(
        "Probabilities and information",
        probabilities,
        ("totals",),
        "Find the probabilities and the information.",
    ),
    "saturated": Topic(
        "A saturated table", saturated, ("counts",), "Find the estimates and their covariance."
    ),
    "checklist": Topic("The checklist", checklist, (), "Fill in the construction checklist."),
}


def fitting_topics(setting: Setting) -> list[TopicName]:
    cued = [
        name
        for name, topic in TOPICS.items()
        if any(getattr(setting, cue) is not None for cue in topic.cues)
    ]
    return ["saturated"] if "saturated" in cued else cued or ["designs"]


_ESTIMATING: set[TopicName] = set(TOPICS) - {"coding", "saturated"}
_USED_BY: dict[str, set[TopicName]] = {
    "coefficients": _ESTIMATING,
    "covariance": _ESTIMATING,
    "parameters": set(TOPICS) - {"coding", "recoding", "baseline"},
    "counts": {"saturated"},
    "totals": {"probabilities"},
    "new_baseline": {"baseline"},
    "point": {"contrast", "odds"},
    "versus": {"odds"},
    "level": {"odds"},
    **{name: {"recoding"} for name in ("to_scheme", "to_reference", "source", "target")},
}


def require_all_used(setting: Setting) -> None:
    """A setting that is silently dropped would leave an example that seems to be about it."""
    topics = setting.topics or fitting_topics(setting)
    for name, users in _USED_BY.items():
        if getattr(setting, name) is not None and users.isdisjoint(topics):
            raise CannotCheck(
                f"`{name}` has no part in {' or '.join(topics)}. "
                f"It serves: {', '.join(sorted(users))}"
            )
