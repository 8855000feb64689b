"""Labels that name a logit and a term together: `B:x`, `x:2`, `x.1`, or a column for each."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..data.names import listed, quoted
from ..data.study import Study
from ..errors import CannotCheck
from .logits import Logits
from .terms import Terms


class Label(NamedTuple):
    logit: str
    term: str


class Split(NamedTuple):
    labels: list[Label]
    counted: bool = False
    """The logits are numbered after the term, as VGAM and mgcv number them whatever their names."""


class Labels:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.terms = Terms(study.variables.values())
        self.logits = Logits(study.categories, study.response)

    def count_terms(self, labels: Sequence[str]) -> int:
        return sum(self.terms.find(label) is not None for label in labels)

    def count_known(self, labels: Sequence[str]) -> int:
        """How many different terms or logits these name."""
        return self.count_terms(list(set(labels))) + sum(map(self.logits.knows, set(labels)))

    def split(self, columns: Sequence[Sequence[str]]) -> Split:
        """The way to read these columns of labels that makes sense of the most rows."""

        def sense(way: Split) -> tuple[int, bool]:
            known = {each for each in way.labels if self.terms.find(each.term) is not None}
            logits = {each.logit for each in way.labels}
            return len(known), len(self.study.categories) - len(logits) in (0, 1)

        return max(self._ways(columns), key=sense)

    def unknown_term(self, label: str, source: str) -> CannotCheck:
        variables = self.study.variables.values()
        hint = f"Its variables are {listed([each.name for each in variables])}"
        for each in sorted(variables, key=lambda each: len(each.name)):
            if re.match(rf"(\w+\()*{re.escape(each.name)}.", label) and each.levels:
                hint = f"In the data, the levels of {each.name} are {listed(each.levels)}"
            elif re.match(rf"(factor\(|C\()?{re.escape(each.name)}\)?[\d_\[]", label):
                hint = f"If {each.name} was fitted as a factor, write factor({each.name})"
        return CannotCheck(
            f"{source} has the term {quoted(label)}, which the formula lacks. {hint}"
        )

    def _ways(self, columns: Sequence[Sequence[str]]) -> Iterator[Split]:
        for terms in columns:
            for logits in columns:
                if logits is not terms and len(set(logits)) <= len(self.study.categories):
                    yield Split(list(map(Label, logits, terms)))
        for column in columns:
            if len(self.study.categories) == 2:
                yield Split([Label("", each) for each in column])
            for sign in ":._~|":
                yield Split([self._cut(each, sign, Label) for each in column])
                after = [self._cut(each, sign, lambda a, b: Label(b, a)) for each in column]
                yield Split(after, counted=True)
            yield Split([self._cut(re.sub(r"^\(|['\"]|\)$", "", e), ",", Label) for e in column])
            yield Split(list(_by_repetition(column)), counted=True)

    def _cut(self, text: str, sign: str, make: Callable[[str, str], Label]) -> Label:
        """A label with no logit, as mgcv's first has none, goes to the logit ""."""
        cuts = [
            make(text[:at].strip(), text[at + 1 :].strip())
            for at, each in enumerate(text[:1000])
            if each == sign
        ]
        cuts = [*(each for each in cuts if self.logits.knows(each.logit)), Label("", text)]
        return next((each for each in cuts if self.terms.find(each.term) is not None), cuts[0])


def _by_repetition(terms: Sequence[str]) -> Iterator[Label]:
    """Where only terms are named, the second x belongs to the second logit."""
    seen: Counter[str] = Counter()
    for term in terms:
        seen[term] += 1
        yield Label(str(seen[term]), term)
