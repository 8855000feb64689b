"""What the axes of each argument and result mean. This drives labels, conventions and shrinking."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from logitcheck_reference import Factor
from logitcheck_reference.labelled import Coefficient, StackedRows
from logitcheck_reference.structure.codings import named_coding
from logitcheck_reference.structure.design import parameter_columns
from logitcheck_reference.structure.layout import predictor_order

Axis = Literal[
    "observation",
    "column",
    "category",
    "coefficient",
    "rebased coefficient",
    "parameter",
    "stacked row",
    "observation-major row",
    "logit-major row",
    "value",
    "coded column",
]

ARGUMENT_AXES: dict[str, tuple[Axis, ...]] = {
    "blocks": ("observation", "column"),
    "point": ("column",),
    "versus": ("column",),
    "matrices": ("column", "column"),
    "coefficients": ("coefficient",),
    "contrast": ("coefficient",),
    "covariance": ("coefficient", "coefficient"),
    "source": ("observation", "column"),
    "target": ("observation", "column"),
    "totals": ("observation",),
    "counts": ("observation", "category"),
}
PER_LOGIT = ("blocks", "point", "versus", "matrices")
"""These arguments are lists, with one array for each logit."""
COUNTS = ("totals", "counts")
"""These hold integers in every arithmetic."""


def widths(args: Mapping[str, Any]) -> list[int]:
    """Each logit's width, or one width for all the coefficients if the arguments do not tell."""
    for name in PER_LOGIT:
        if name in args:
            return [array.shape[-1] for array in args[name]]
    size, logits = len(args["coefficients"]), len(args["categories"]) - 1
    return [size] if size % logits else [size // logits] * logits


def logit_names(args: Mapping[str, Any], baseline: str = "baseline") -> list[str]:
    if "categories" in args:
        return [name for name in args["categories"] if name != args[baseline]]
    return [str(j + 1) for j in range(args["logits"] if "logits" in args else len(widths(args)))]


def factor(args: Mapping[str, Any]) -> Factor:
    return Factor("", args["levels"], named_coding(args["scheme"], args["reference"]))


def axis_labels(axis: Axis, args: Mapping[str, Any], order: str = "logit") -> Sequence[Any]:
    """The labels of a valid case along an axis, or none where numbering says it all."""
    match axis:
        case "category":
            return list(args["categories"])
        case "coefficient":
            return _coefficients(logit_names(args), widths(args), order)
        case "rebased coefficient":
            return _coefficients(logit_names(args, "new_baseline"), widths(args), order)
        case "parameter":
            return parameter_columns(args["parameters"], widths(args))[0]
        case "stacked row":
            return StackedRows(len(args["blocks"][0]), logit_names(args), args["rows"])
        case "observation-major row":
            return StackedRows(args["n"], logit_names(args), "observation")
        case "logit-major row":
            return StackedRows(args["n"], logit_names(args), "logit")
        case "value":
            return list(args["values"])
        case "coded column":
            return ["intercept", *factor(args).coding.columns(args["levels"])]
    return []


def _coefficients(logits: Sequence[str], sizes: Sequence[int], order: str) -> Sequence[Any]:
    if len(sizes) != len(logits):
        return range(1, sum(sizes) + 1)
    pairs = zip(logits, sizes, strict=True)
    labels = [Coefficient(logit, str(k + 1)) for logit, size in pairs for k in range(size)]
    return labels if order == "logit" else [labels[at] for at in predictor_order(sizes)]
