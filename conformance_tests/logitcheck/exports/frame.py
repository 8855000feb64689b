"""An export set beside the model: its K−1 logits, and its columns in terms of the model's."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import qr

from logitcheck_reference.numeric.arithmetic import column_scales
from logitcheck_reference.structure import Array

from ..data.design import Column, column_name, matrix
from ..data.names import listed, quoted
from ..data.variables import Variable
from ..errors import CannotCheck
from .bases import Basis, bases
from .coefficients import AnotherModel, Export
from .labels import Labels
from .terms import Key, Term

Design = tuple[Column, ...]
_SPREAD_ROWS, _OUTSIDE = 100, 1e-7


class Frame:
    def __init__(self, export: Export, known: Labels) -> None:
        self.export, self.known, self.study = export, known, known.study
        self.keys: dict[Variable, list[Key]] = {}
        for key in dict.fromkeys(key for term in export.terms for key in sorted(term, key=repr)):
            self.keys.setdefault(key.variable, []).append(key)
        self._designs = {name: tuple(each) for name, each in self.study.columns.items()}
        self.is_shared = len(set(self._designs.values())) == 1
        self.logits, self.terms, self.rows = self._logits()
        names = known.logits.named(export.logits)
        category = dict(zip(export.logits, names or (), strict=False))
        self.named = [category[label] for label in self.logits] if names else None
        self.is_free = self._is_free(known)
        self._usual = tuple(bases(variable, keys)[0] for variable, keys in self.keys.items())
        self._probe = self._telling_rows()
        self._own = {design: self.probed(design) for design in set(self._designs.values())}
        self._solvers = {design: _solver(block) for design, block in self._own.items()}

    def design_of(self, category: str) -> Design:
        return self._designs.get(category) or next(iter(self._designs.values()))

    def columns(self, terms: Sequence[Term], chosen: Sequence[Basis]) -> Design:
        parts = {key: part for basis in chosen for key, part in basis.parts.items()}
        order = list(parts)
        return tuple(tuple(parts[key] for key in sorted(term, key=order.index)) for term in terms)

    def probed(self, design: Sequence[Column]) -> Array:
        """Its values in a few rows, which are enough to tell what it spans."""
        return matrix(design, lambda variable: variable.values[self._probe], len(self._probe))

    def spelling(self, design: Design, exported: Array) -> Array | None:
        """A, with exported = the design·A, if the two span one space. A may be wide."""
        spelling: Array = self._solvers[design] @ exported
        own = self._own[design]
        balanced = spelling * column_scales(own)[:, None] / column_scales(exported)
        if _outside(own, spelling, exported).any() or np.linalg.matrix_rank(balanced, 1e-11) < len(
            design
        ):
            return None
        return spelling

    def spelled(self, chosen: Sequence[Basis]) -> dict[object, tuple[Array, Array]]:
        """For each design, every logit's values and slack in its columns. NaN is no match."""
        exported = {terms: self.probed(self.columns(terms, chosen)) for terms in set(self.terms)}
        found: dict[object, tuple[Array, Array]] = {}
        for design in self._own:
            values, slack = np.full((2, len(self.logits), len(design)), np.nan)
            spellings = {terms: self.spelling(design, each) for terms, each in exported.items()}
            for at, (terms, rows) in enumerate(zip(self.terms, self.rows, strict=True)):
                if (spelling := spellings[terms]) is not None:
                    values[at] = spelling @ (rows @ self.export.values)
                    slack[at] = np.abs(spelling) @ (np.abs(rows) @ self.export.slack)
            found[design] = values, slack
        return found

    def mismatch(self) -> CannotCheck:
        """Why no reading makes this an export of the model."""
        name, categories = self.export.name, self.named or list(self._designs)
        for label, terms, category in zip(self.logits, self.terms, categories, strict=True):
            design = self.design_of(category)
            own, exported = self._own[design], self.probed(self.columns(terms, self._usual))
            lacking = _outside(exported, _solver(exported) @ own, own)
            extra = _outside(own, self._solvers[design] @ exported, exported)
            written = dict(zip(self.export.terms, self.export.labels, strict=True))
            lacks = [column_name(design[at]) for at in np.flatnonzero(lacking)]
            adds = [written[terms[at]].term for at in np.flatnonzero(extra)]
            if lacks == [column_name(())] and not adds:
                return CannotCheck(
                    f"{name} has no intercepts: export them too, or end the formula with - 1"
                )
            said = [f"{verb} {listed(n)}" for verb, n in (("lacks", lacks), ("adds", adds)) if n]
            if said:
                where = (
                    ""
                    if len(set(self.terms)) == 1 or not label
                    else f" in the logit {quoted(label)}"
                )
                return AnotherModel(f"against the formula, {name} {' and '.join(said)}{where}")
        return AnotherModel(f"the logits of {name} do not have the formula's terms")

    def _logits(self) -> tuple[list[str], list[tuple[Term, ...]], list[Array]]:
        """Each logit's label, its terms, and the rows that make it of the exported values.

        An export with K sets of coefficients has one of them taken from the others.
        """
        export, size = self.export, len(self.study.categories)
        places: dict[str, dict[Term, int]] = {label: {} for label in export.logits}
        for at, (label, term) in enumerate(zip(export.labels, export.terms, strict=True)):
            places[label.logit][term] = at
        if size - len(places) not in (0, 1):
            raise CannotCheck(
                f"{export.name} has {len(places)} logits ({listed(list(places))}), but the data "
                f"have {size} categories ({listed(self.study.categories)})"
            )
        base: dict[Term, int] = {}
        if len(places) == size:
            zero = [k for k, at in places.items() if not export.values[list(at.values())].any()]
            base = places.pop((zero or export.logits)[0])
            base = {} if zero else base
        order = list(dict.fromkeys(export.terms))
        terms = [tuple(t for t in order if t in each or t in base) for each in places.values()]
        unit = np.eye(len(export.values) + 1)[:, :-1]
        rows = [
            unit[[each.get(t, -1) for t in wanted]] - unit[[base.get(t, -1) for t in wanted]]
            for each, wanted in zip(places.values(), terms, strict=True)
        ]
        return list(places), terms, rows

    def _is_free(self, known: Labels) -> bool:
        """Whether the logits' labels may be positions, even if they could be names too."""
        export = self.export
        positions = [known.logits.position(label) for label in export.logits]
        if self.named is None:
            for label in export.logits:
                if label and label[0] != "#" and not known.logits.knows(label):
                    raise CannotCheck(
                        f"{export.name} has the logit {quoted(label)}, but the categories in the "
                        f"data are {listed(self.study.categories)}"
                    )
            return True
        from_r = any(label.term == "(Intercept)" for label in export.labels)
        from_zero = set(positions) == set(range(len(positions)))
        from_one = set(positions) == set(range(1, len(positions) + 1))
        plain = all(label.isdigit() for label in export.logits)
        is_free = (from_one and (export.counted or not plain)) or (
            plain and from_zero and not from_r
        )
        if not (is_free or self.is_shared) and self.study.baseline in self.named:
            raise CannotCheck(
                f"{export.name} has a logit for {self.study.baseline}: name its --baseline"
            )
        return is_free

    def _telling_rows(self) -> Array:
        """Rows that show every independent column, the model's and the export's, and some more."""
        exported = self.columns(list(dict.fromkeys(self.export.terms)), self._usual)
        columns = [*dict.fromkeys(c for each in self._designs.values() for c in each), *exported]
        size = len(self.study.counts)
        block = matrix(columns, lambda variable: variable.values, size)
        block /= column_scales(block)
        pivots = qr(block.T, mode="r", pivoting=True, overwrite_a=True)[-1][: len(columns)]
        return np.union1d(pivots, np.linspace(0, size - 1, _SPREAD_ROWS).astype(int))


def _solver(block: Array) -> Array:
    scales = column_scales(block)
    solver: Array = np.linalg.pinv(block / scales, 1e-13) / scales[:, None]
    return solver


def _outside(source: Array, spelling: Array, target: Array) -> Array:
    """Which columns of the target the source cannot spell."""
    outside: Array = np.abs(source @ spelling - target).max(axis=0) > _OUTSIDE * column_scales(
        target
    )
    return outside
