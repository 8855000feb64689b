"""An exported covariance, and the ways in which its rows can belong to the coefficients."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from logitcheck_reference.structure import Array

from ..data.names import Names, listed
from ..errors import CannotCheck
from . import Exported
from .claim import Claim
from .grid import Grid, filled_down, is_numbering
from .labels import Label, Labels
from .terms import Term


class Placed(NamedTuple):
    """A covariance in the order of a claim."""

    values: Array
    slack: Array
    how: str
    is_labelled: bool


class Covariance:
    def __init__(self, source: Exported, known: Labels) -> None:
        grid = Grid(source, "covariance", known.study.categories)
        self.name, self._known = grid.name, known
        self.values, self.slack = grid.numbers(range(grid.left, grid.width), may_lack=True)
        if len(set(self.values.shape)) > 1:
            raise CannotCheck(
                "{} has {} rows and {} columns of values: a covariance is square".format(
                    self.name, *self.values.shape
                )
            )
        sides = grid.row_labels(), [filled_down(row[grid.left :]) for row in grid.cells[: grid.top]]
        self.labels = self._labels(sides[0]) or self._labels(sides[1])
        rows, columns = (list(map(":".join, zip(*side, strict=True))) for side in sides)
        order = list(map(Names((name, at) for at, name in enumerate(columns)).find, rows))
        if self.labels and set(order) == set(range(len(self.values))):
            self.values, self.slack = (
                each[:, np.array(order)] for each in (self.values, self.slack)
            )
        blank, below = np.isnan(self.values), np.tri(len(self.values), k=-1, dtype=bool)
        if blank.any() and not any((blank == each).all() for each in (below, below.T)):
            i, j = np.argwhere(blank)[0] + 1
            raise CannotCheck(f"{self.name} has no value in row {i}, column {j} of its values")
        # Some software writes one triangle.
        self.values, self.slack = (np.where(blank, a.T, a) for a in (self.values, self.slack))
        if self.labels and (unknown := [t for _, t in self.labels if known.terms.find(t) is None]):
            raise known.unknown_term(unknown[0], self.name)

    def placements(self, claim: Claim) -> list[Placed]:
        """Each that the labels allow. With none, each that the coefficients' layout allows."""
        size, slots = len(self.values), list(range(len(claim.export.values)))
        if size < len(slots):
            # A baseline's zeros need no rows.
            slots = np.flatnonzero(claim.map.any(axis=0)).tolist()
        if size != len(slots):
            raise CannotCheck(
                f"{self.name} is {size} × {size}, but there are {len(slots)} coefficients"
            )
        orders = self._by_labels(claim, slots) if self.labels else _stackings(claim, slots)
        if placed := [self._placed(claim, order, how) for order, how in orders]:
            return placed
        labels = listed([":".join(label) for label in self.labels or ()])
        raise CannotCheck(f"{self.name} has other labels than {claim.export.name}: {labels}")

    def _placed(self, claim: Claim, order: Sequence[int], how: str) -> Placed:
        """`order` has the exported coefficient of each row."""
        forward = claim.map[:, order]
        slack = np.abs(forward) @ self.slack @ np.abs(forward).T
        return Placed(forward @ self.values @ forward.T, slack, how, bool(self.labels))

    def _labels(self, columns: Sequence[Sequence[str]]) -> list[Label] | None:
        if not any(any(each) and not is_numbering(each) for each in columns):
            return None
        labels = self._known.split(columns).labels
        terms = list(dict.fromkeys(label.term for label in labels))
        slopes = [term for term in terms if self._known.terms.find(term) != Term()]
        placeholders = (
            slopes and is_numbering(slopes) and self._known.count_terms(slopes) < len(slopes)
        )
        return None if placeholders else labels

    def _by_labels(self, claim: Claim, slots: list[int]) -> Iterator[tuple[list[int], str]]:
        export, labels, known = claim.export, self.labels or [], self._known
        slot_of = {(export.labels[at].logit, _identity(export.terms[at])): at for at in slots}
        theirs = list(dict.fromkeys(label.logit for label in labels))
        ours = list(dict.fromkeys(export.labels[at].logit for at in slots))
        label_of = dict(zip(claim.reading.categories, claim.frame.logits, strict=True))
        rest = next((label for label in ours if label not in claim.frame.logits), "?")
        names = known.logits.named(theirs)
        numbered = all(not label or known.logits.position(label) is not None for label in theirs)
        pairings = [
            theirs,
            [label_of.get(name, rest) for name in names or ()],
            ours if numbered and (claim.frame.is_free or set(theirs) != set(ours)) else [],
        ]
        for pairing in dict.fromkeys(tuple(each) for each in pairings if len(each) == len(theirs)):
            same = dict(zip(theirs, pairing, strict=True))
            order = [
                slot_of.get((same[logit], _identity(known.terms.find(term) or Term())), -1)
                for logit, term in labels
            ]
            if sorted(order) == slots:
                by_logit = len(labels) < 2 or len(theirs) < 2 or labels[0].logit == labels[1].logit
                stacking = "logit by logit" if by_logit else "predictor by predictor"
                yield order, f"{stacking}, from the labels"


def _identity(term: Term) -> frozenset[object]:
    return frozenset((key.variable, key.key) for key in term)


def stackings(claim: Claim, slots: Sequence[int]) -> dict[str, list[int]]:
    """The exported coefficients in each of the two orders."""
    export = claim.export
    logit = {label: at for at, label in enumerate(export.logits)}
    by_logit = sorted(slots, key=lambda at: logit[export.labels[at].logit])
    term = {each: at for at, each in enumerate(dict.fromkeys(export.terms))}
    by_predictor = sorted(by_logit, key=lambda at: term[export.terms[at]])
    return {"logit by logit": by_logit, "predictor by predictor": by_predictor}


def _stackings(claim: Claim, slots: list[int]) -> Iterator[tuple[list[int], str]]:
    if claim.export.stacked:
        yield slots, "with no labels, so in the order of the coefficients"
    else:
        yield from (
            (order, f"{how}, from the numbers") for how, order in stackings(claim, slots).items()
        )
