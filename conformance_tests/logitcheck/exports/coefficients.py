"""The layouts of exported coefficients: a matrix either way round, a vector, or a tidy table."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from logitcheck_reference.structure import Array

from ..data.design import column_name
from ..data.names import Names, quoted
from ..errors import CannotCheck
from . import Exported
from .grid import Grid, filled_down, is_numbering
from .labels import Label, Labels
from .terms import Term, with_indicators

_ESTIMATES = "estimate estimates est coef coef. coefs coefficient coefficients beta b value params"
_ERRORS = "std.error std_error stderr std.err std.err. se s.e. bse standard.error"
_HEADINGS = Names(
    (name, role)
    for role, names in (("estimate", _ESTIMATES), ("error", _ERRORS))
    for name in names.split()
)


class AnotherModel(CannotCheck):
    """The export's terms are understood, and they are not the formula's."""


@dataclass(frozen=True)
class Export:
    name: str
    labels: list[Label]
    terms: list[Term]
    values: Array
    slack: Array
    """How far rounding may have moved each value."""
    layout: str
    stacked: bool = False
    """The values are one list, so an unlabelled covariance must be in its order."""
    counted: bool = False
    guessed: bool = False
    """The terms have no labels, and these are one guess."""
    errors: tuple[Array, Array] | None = None
    """Standard errors, with their slack."""
    unread: tuple[str, ...] = ()

    @property
    def logits(self) -> list[str]:
        return list(dict.fromkeys(label.logit for label in self.labels))


def read_coefficients(source: Exported, known: Labels) -> list[Export]:
    """One export, or several guesses if its terms have no labels."""
    grid = Grid(source, "coefficients", known.study.categories)
    columns = range(grid.left, grid.width)
    headings = [filled_down(row[grid.left :]) for row in grid.cells[: grid.top]]
    heading = headings[-1] if headings else [""] * len(columns)
    roles = {_HEADINGS.find(grid.heading(at)[-1]): at for at in columns[::-1] if grid.top}
    is_matrix = len(columns) > 1 and (
        "estimate" not in roles
        or all(map(known.logits.knows, heading))
        or known.count_terms(heading) > len(heading) / 2
    )
    rows = grid.row_labels()
    if is_matrix:
        exports = list(
            _matrix(grid, known, max(rows[::-1], key=known.count_known, default=None), heading)
        )
    else:
        exports = list(_list(grid, known, roles.get("estimate", grid.left), roles.get("error")))
    if not exports:
        raise CannotCheck(
            f"the terms in {grid.name} have no labels, and its {len(grid.column(0))} × "
            f"{len(columns)} values are not the formula's coefficients in any usual order"
        )
    return [_with_terms(each, known) for each in exports]


def _matrix(
    grid: Grid, known: Labels, rows: list[str] | None, heading: list[str]
) -> Iterator[Export]:
    values, slack = grid.numbers(range(grid.left, grid.width))
    rows = rows or [""] * len(values)
    ways = [
        (rows, heading, values, slack, "a matrix with a row for each logit"),
        (heading, rows, values.T, slack.T, "a matrix with a column for each logit"),
    ]
    ways.sort(key=lambda way: -known.count_terms(way[1]) / len(way[1]))
    for logits, terms, table, rounding, layout in ways[: 1 if _has_terms(ways[0][1], known) else 2]:
        if not any(logits):
            logits = [f"#{at + 1}" for at in range(len(logits))]
        labelled = _has_terms(terms, known)
        if not labelled and len(known.study.categories) - len(logits) not in (0, 1):
            continue
        for names in [terms] if labelled else _guesses(terms, known):
            labels = [Label(logit, name) for logit in logits for name in names]
            yield Export(
                grid.name, labels, [], table.ravel(), rounding.ravel(), layout, guessed=not labelled
            )


def _list(grid: Grid, known: Labels, estimates: int, errors: int | None) -> Iterator[Export]:
    values, slack = (each[:, 0] for each in grid.numbers([estimates]))
    others = [at for at in range(grid.width) if at not in (estimates, errors)]
    unread = [at for at in others if any(map(grid.is_measure, grid.column(at)))]
    columns = [filled_down(grid.column(at)) for at in others if at not in unread]
    export = Export(grid.name, [], [], values, slack, "a list", stacked=True)
    export = replace(export, unread=tuple(grid.heading(at)[-1] for at in unread if grid.top))
    if errors is not None:
        stated, rounding = grid.numbers([errors], may_lack=True)
        export = replace(export, errors=(stated[:, 0], rounding[:, 0]))
    if any(
        _has_terms(column, known) for column in columns if len(set(column)) > 1 or len(column) == 1
    ):
        labels, counted = known.split(columns)
        if not {label.logit for label in labels} - {""} and grid.top:
            named = known.logits.category(grid.heading(estimates)[-1]) and len(columns) == 1
            labels = [Label(grid.heading(estimates)[-1] if named else "", t) for _, t in labels]
        yield replace(export, labels=labels, counted=counted)
        return
    logits = [f"#{at + 1}" for at in range(len(known.study.categories) - 1)]
    for names in _guesses([""] * (len(values) // len(logits)), known):
        by_logit = [Label(logit, name) for logit in logits for name in names]
        by_predictor = [Label(logit, name) for name in names for logit in logits]
        for labels in (by_logit, by_predictor) if len(by_logit) == len(values) else ():
            yield replace(export, labels=labels, guessed=True)


def _has_terms(labels: Sequence[str], known: Labels) -> bool:
    """Whether these are more than placeholders such as const, x1, x2."""
    rest = [each for each in labels if known.terms.find(each) != Term()]
    if known.count_terms(rest) == len(rest):
        return True
    return any(rest) and not is_numbering(rest) and not all(map(known.logits.knows, rest))


def _guesses(labels: Sequence[str], known: Labels) -> Iterator[list[str]]:
    """The orders of the formula, of patsy (factors first) and of get_dummies (factors last)."""
    own = next(iter(known.study.columns.values()))
    if len(own) != len(labels):
        return
    slopes = [column for column in own if column]
    orders = [
        sorted(slopes, key=lambda column: side * any(not p.variable.levels for p in column))
        for side in (0, 1, -1)
    ]
    marked = [at for at, each in enumerate(labels) if known.terms.find(each) == Term()]
    for names in dict.fromkeys(tuple(map(column_name, order)) for order in orders):
        intercept = [column_name(())] * (len(own) - len(slopes))
        for at in marked or [0, len(names)]:
            yield [*names[:at], *intercept, *names[at:]]


def _with_terms(export: Export, known: Labels) -> Export:
    found = [known.terms.find(label.term) for label in export.labels]
    terms = [term for term in found if term is not None]
    if len(terms) < len(found):
        unknown = export.labels[found.index(None)].term
        error = known.unknown_term(unknown, export.name)
        unused = set(known.study.header) - set(known.study.frame.columns) - {""}
        patterns = [rf"(\w+\()*{re.escape(name)}" for name in unused]
        patterns += [rf"(\w+\()+{re.escape(name)}\b" for name in known.study.predictors]
        is_whole = len(terms) >= sum(map(len, known.study.columns.values()))
        is_extra = is_whole and any(re.match(pattern, unknown) for pattern in patterns)
        raise AnotherModel(str(error)) if is_extra else error
    seen = set()
    for label, term in zip(export.labels, terms, strict=True):
        if (label.logit, term) in seen:
            raise CannotCheck(
                f"{export.name} has the term {quoted(label.term)} twice for one logit"
                + (f", {quoted(label.logit)}" if label.logit else "")
            )
        seen.add((label.logit, term))
    return replace(export, terms=with_indicators(terms))
