"""Blocks that are reused, misplaced, trimmed or wrongly tied together."""

from typing import Any

import numpy as np

from logitcheck_reference.structure import Array
from logitcheck_reference.structure.design import parameter_columns
from logitcheck_reference.structure.layout import flatten, spans

from ..cases.axes import PER_LOGIT
from .fault import DESIGNS, PAIRWISE, Asked, Fault

BLOCK_REUSED = Fault(
    "block-reused",
    "The first logit's predictors are used for every logit.",
    "Give each logit its own entry of `blocks`, `point`, `versus` or `matrices`.",
    conventional=True,
)


@BLOCK_REUSED.form(
    *DESIGNS, "predictors", "probabilities", "information", "contrast", *PAIRWISE, "recode"
)
def first_for_all(q: Asked) -> Any:
    return q.right(**{name: [q[name][0]] * len(q[name]) for name in PER_LOGIT if name in q.args})


EQUAL_WIDTHS = Fault(
    "equal-widths",
    "A logit's coefficients are looked for at its index times one width, as if all logits had the "
    "same number of columns.",
    "A logit starts at the sum of the widths before it.",
    conventional=True,
)


@EQUAL_WIDTHS.form("predictors", "probabilities", *PAIRWISE)
def offset_by_own_width(q: Asked) -> Any:
    parts = [q["coefficients"][j * width :][:width] for j, width in enumerate(q.widths)]
    return q.right(coefficients=np.concatenate(parts))


@EQUAL_WIDTHS.form("predictors", "probabilities", *PAIRWISE)
def offset_by_first_width(q: Asked) -> Any:
    parts = [q["coefficients"][j * q.widths[0] :][:width] for j, width in enumerate(q.widths)]
    return q.right(coefficients=np.concatenate(parts))


@EQUAL_WIDTHS.form("design")
def padded_to_the_widest(q: Asked) -> Any:
    return q.right(
        blocks=[np.pad(z, [(0, 0), (0, max(q.widths) - z.shape[1])]) for z in q["blocks"]]
    )


COEFFICIENTS_SHARED = Fault(
    "coefficients-shared",
    "All logits use one set of coefficients. The same predictors are taken to mean the same "
    "coefficients.",
    "Give each logit its own block of β, and its own columns of the design.",
)


@COEFFICIENTS_SHARED.form("predictors", "probabilities")
def first_coefficients_for_all(q: Asked) -> Any:
    return q.right(coefficients=np.concatenate([q["coefficients"][:width] for width in q.widths]))


@COEFFICIENTS_SHARED.form("design")
def blocks_on_top_of_each_other(q: Asked) -> Any:
    return q.right("constrained_design", parameters=[list(map(str, range(w))) for w in q.widths])


INTERCEPT_FORCED = Fault(
    "intercept-forced",
    "The first column is taken to be an intercept, or one is added, whatever the caller gave.",
    "Use the columns as they are. An intercept is a column of ones like any other.",
)


@INTERCEPT_FORCED.form(
    "design", "predictors", "probabilities", "information", "contrast", "log_odds"
)
def first_column_set_to_one(q: Asked) -> Any:
    name = "blocks" if "blocks" in q.args else "point"
    return q.right(**{name: [np.where(np.arange(z.shape[-1]) == 0, 1.0, z) for z in q[name]]})


@INTERCEPT_FORCED.form("design")
def column_added(q: Asked) -> Any:
    return q.right(blocks=[np.insert(block, 0, 1, axis=1) for block in q["blocks"]])


ZEROS_DROPPED = Fault(
    "zeros-dropped",
    "Rows or columns that hold only zeros are left out, so the later ones move.",
    "Take the shape from the blocks, never from where their entries are not 0.",
)
ZEROS_DROPPED.add("columns", DESIGNS, lambda q: (d := q.right())[:, d.any(axis=0)])
ZEROS_DROPPED.add("rows", DESIGNS, lambda q: (d := q.right())[d.any(axis=1)])

PREDICTORS_NOT_FLAT = Fault(
    "predictors-not-flat",
    "The linear predictors come as a table, not as one flat vector.",
    "Flatten the n × (K−1) table in the order that `rows` names.",
)
PREDICTORS_NOT_FLAT.add(
    "table", ["predictors"], lambda q: q.right(rows="observation").reshape(-1, len(q["blocks"]))
)

LAST_COLUMN_LOST = Fault(
    "last-column-lost",
    "Each logit's last column is left out of its sum.",
    "Check the end of the loop or slice over a logit's columns.",
)


@LAST_COLUMN_LOST.form("predictors")
def one_short(q: Asked) -> Array:
    parts = zip(q["blocks"], spans(q.widths), strict=True)
    table = np.array([block[:, :-1] @ q["coefficients"][span][:-1] for block, span in parts]).T
    return flatten(table, q["rows"])


CONSTRAINTS_IGNORED = Fault(
    "constraints-ignored",
    "Coefficients with the same name still get separate columns.",
    "Make one column for each distinct name, and add into it every column with that name.",
)
CONSTRAINTS_IGNORED.add("block_diagonal", ["constrained_design"], lambda q: q.right("design"))

PARAMETER_ORDER = Fault(
    "parameter-order",
    "The columns of the shared parameters are sorted by name, or follow their last appearance.",
    "Order the parameters by first appearance, reading logit by logit.",
)


@PARAMETER_ORDER.form("constrained_design")
def sorted_by_name(q: Asked) -> Any:
    names, _ = parameter_columns(q["parameters"], q.widths)
    return q.right()[:, [names.index(name) for name in sorted(names)]]


@PARAMETER_ORDER.form("constrained_design")
def by_last_appearance(q: Asked) -> Any:
    _, columns = parameter_columns(q["parameters"], q.widths)
    return q.right()[:, list(dict.fromkeys(columns[::-1]))[::-1]]


TIED_COLUMNS_OVERWRITTEN = Fault(
    "tied-columns-overwritten",
    "Of the columns that share a parameter, a later one replaces an earlier one.",
    "Add the columns together. In NumPy, `a[:, index] += b` adds only once for a repeated index.",
)


@TIED_COLUMNS_OVERWRITTEN.form("constrained_design")
def within_a_block(q: Asked) -> Any:
    def last_of_each(block: Array, names: list[str]) -> Any:
        return block * [name not in names[k + 1 :] for k, name in enumerate(names)]

    return q.right(blocks=list(map(last_of_each, q["blocks"], q["parameters"])))


@TIED_COLUMNS_OVERWRITTEN.form("constrained_design")
def across_logits(q: Asked) -> Any:
    _, columns = parameter_columns(q["parameters"], q.widths)
    last = {column: at for at, column in enumerate(columns)}
    return q.right("design")[:, list(last.values())]
