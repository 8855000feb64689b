"""An export under one reading: its numbers beside the true ones, in one order."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from logitcheck_reference import Model, numeric
from logitcheck_reference.structure import Array

from .frame import Design, Frame
from .search import Reading, Search


class Claim:
    """Everything is stacked logit by logit, in the categories' order and the export's columns.

    An export with more columns than it needs is brought to the model's own.
    """

    def __init__(self, frame: Frame, reading: Reading, truth: numeric.Estimates) -> None:
        self.frame, self.reading, self.export = frame, reading, frame.export
        self.study = frame.study
        self.columns: dict[str, Design] = {}
        written = {
            t: label.term for t, label in zip(self.export.terms, self.export.labels, strict=True)
        }
        rebased = truth.rebase(reading.baseline)
        names, rows, recodings = {}, [], []
        for category, own_names in zip(rebased.model.logits, rebased.model.columns, strict=True):
            at, own = reading.categories.index(category), frame.design_of(category)
            exported = frame.columns(frame.terms[at], reading.bases)
            if len(exported) == len(own):
                self.columns[category] = exported
                names[category] = [written[term] for term in frame.terms[at]]
                rows.append(frame.rows[at])
                recodings.append(
                    numeric.reparameterization(*map(frame.probed, (exported, own))).values
                )
            else:
                self.columns[category], names[category] = own, list(own_names)
                spelling = frame.spelling(own, frame.probed(exported))
                assert spelling is not None
                rows.append(np.round(spelling, 12) @ frame.rows[at])
                recodings.append(np.eye(len(own)))
        self.model = Model(self.study.categories, reading.baseline, names)
        self.map: Array = np.vstack(rows)
        """From the exported values to the coefficients."""
        self.values, self.slack = (
            self.map @ self.export.values,
            np.abs(self.map) @ self.export.slack,
        )
        recoded = rebased.recode(recodings)
        self.true_values, self.true_covariance = (
            recoded.coefficients.values,
            recoded.covariance.values,
        )
        self.errors: Array = np.sqrt(self.true_covariance.diagonal())

    @cached_property
    def blocks(self) -> list[Array]:
        return self.study.blocks(self.columns)

    @property
    def meaning(self) -> object:
        """Readings that differ only in how a transform was computed mean the same."""
        coded = [
            basis
            for variable, basis in zip(self.frame.keys, self.reading.bases, strict=True)
            if variable.levels
        ]
        said = tuple(basis.description for basis in coded)
        return self.reading.baseline, self.reading.categories, said, tuple(self.export.labels)

    @property
    def is_labelled(self) -> bool:
        """Whether the labels alone decide the reading."""
        by_numbers = any(basis.order for basis in self.reading.bases)
        return not (self.frame.is_free or self.export.guessed or by_numbers)

    def estimates(self, covariance: Array | None = None) -> numeric.Estimates:
        return numeric.Estimates.trusting(self.model, self.values, covariance)

    def conclusions(self) -> list[str]:
        frame, reading = self.frame, self.reading
        by_name = frame.named is not None and tuple(frame.named) == reading.categories
        labels = [label or "(unmarked)" for label in frame.logits]
        logits = ", ".join(map("{} = {}".format, labels, reading.categories))
        lines = [
            f"baseline: {reading.baseline}, from the {'labels' if by_name else 'numbers'}",
            f"logits: {', '.join(reading.categories) if by_name else logits}",
        ]
        layout = self.export.layout
        if self.export.stacked and len(labels) > 1 and len(frame.terms[0]) > 1:
            first, second = self.export.labels[:2]
            layout += (
                ", logit by logit" if first.logit == second.logit else ", predictor by predictor"
            )
        if len(self.export.logits) > len(labels):
            layout += "; the baseline's own coefficients are taken from the others"
        lines.append(f"coefficients: {layout}")
        if self.export.guessed:
            lines.append(f"terms, from the numbers: {', '.join(self.model.columns[0])}")
        for variable, basis in zip(frame.keys, reading.bases, strict=True):
            if basis.description:
                lines.append(
                    f"{variable.name}: {basis.description}"
                    + ", from the numbers" * bool(basis.order)
                )
        return lines


def claims(frames: list[Frame], truth: numeric.Estimates, free: bool = False) -> list[Claim]:
    """The likeliest readings, nearest first. `free` disregards the labels of the logits."""
    found = [
        (reading, frame)
        for frame in frames
        for reading in Search(frame, truth, free or frame.is_free).readings()
    ]
    if not found:
        raise frames[0].mismatch()
    found.sort(key=lambda each: round(each[0].cost, 6))
    return [Claim(frame, reading, truth) for reading, frame in found[:12]]


def usual_claims(claim: Claim, truth: numeric.Estimates) -> list[Claim]:
    """Numbered logits in the order of the categories, against the first or the last."""
    if not (claim.frame.is_free and claim.frame.is_shared):
        return []
    first, *others, last = claim.study.categories
    return [
        Claim(claim.frame, replace(claim.reading, baseline=baseline, categories=logits), truth)
        for baseline, logits in ((first, (*others, last)), (last, (first, *others)))
    ]
