"""What a term's label means, in the spellings of R, patsy, formulaic, pandas and Stata."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from ..data.functions import FACTOR_MAKERS
from ..data.names import Names, among
from ..data.variables import Variable

Style = Literal["column", "level", "number", "degree", "sum", "helmert", "difference", "step"]
_MAX_LABEL = 1000
_INTERCEPTS = among(
    ["(Intercept)", "intercept", "intercept_", "_intercept", "const", "constant", "_cons", "bias"]
)
_PRODUCT = re.compile(r"[:*#×]|_x_| x |[ .]")
_DEGREES = {"1": ("L", "Linear"), "2": ("Q", "Quadratic"), "3": ("C", "Cubic")}
_TEXT = r"""[^()"']|"[^"]*"|'[^']*'"""
_NESTED = rf"(?:{_TEXT}|\((?:{_TEXT}|\((?:{_TEXT})*\))*\))*"
_WRAPPED = re.compile(
    rf"(?<![\w.])(?:{'|'.join(map(re.escape, FACTOR_MAKERS))})"
    rf"\((`[^`]*`|[^(),`]+)(?:,{_NESTED})?\)"
)


class Key(NamedTuple):
    """One of a variable's columns, as a label names it. A basis says what its values are."""

    variable: Variable
    style: Style
    key: str


Term = frozenset[Key]
"""A product. The intercept is the empty one."""


class Terms:
    def __init__(self, variables: Iterable[Variable]) -> None:
        # A column named f1 comes before the first contrast of f.
        ordered = sorted(variables, key=lambda each: bool(each.levels))
        self._keys = Names(spelling for each in ordered for spelling in _spellings(each))
        self._known: dict[str, Term | None] = {}

    def find(self, label: str) -> Term | None:
        if len(label) > _MAX_LABEL:
            return None
        if (term := self._product(_plain(label))) is not None:
            return term
        return Term() if _INTERCEPTS.find(label) else None

    def _product(self, label: str) -> Term | None:
        if label not in self._known:
            key = self._keys.find(label)
            self._known[label] = Term([key]) if key else next(self._splits(label), None)
        return self._known[label]

    def _splits(self, label: str) -> Iterator[Term]:
        for sign in _PRODUCT.finditer(label):
            first = self._keys.find(label[: sign.start()])
            rest = first and self._product(label[sign.end() :])
            if first and rest and all(first.variable is not each.variable for each in rest):
                yield rest | {first}


def with_indicators(terms: Sequence[Term]) -> list[Term]:
    """f1, f2 and f3 are levels and not contrasts where one product has a column for every level."""
    seen: dict[tuple[Variable, frozenset[Variable]], set[str]] = defaultdict(set)
    for term in terms:
        for key in term:
            seen[key.variable, frozenset(each.variable for each in term)].add(key.key)

    def settled(key: Key, term: Term) -> Key:
        keys = seen[key.variable, frozenset(each.variable for each in term)]
        is_full = key.style == "number" and keys == set(key.variable.levels)
        return key._replace(style="level") if is_full else key

    return [Term(settled(key, term) for key in term) for term in terms]


def _plain(label: str) -> str:
    """Without what only one language needs: `C(f, Sum)` is f, and `np.log(x)` is log(x)."""
    label = re.sub(r"""Q\((["'])(.*?)\1\)""", r"`\2`", label)
    unwrapped = 1
    while unwrapped:
        label, unwrapped = _WRAPPED.subn(r"\1", label)
    label = re.sub(r"\bnp\.|`|^(num|cat|remainder)__|\bdegree ?= ?", "", label)
    return re.sub(r" ?\*\* ?", "^", label).replace('"', "'")


def _spellings(variable: Variable) -> Iterator[tuple[str, Key]]:
    name = _plain(variable.name)
    if not variable.levels:
        width = variable.values.shape[1]
        if width == 1:
            for each in (name, f"c.{name}", re.sub(r"^I\((.*)\)$", r"\1", name)):
                yield each, Key(variable, "column", "0")
        for k in map(str, range(width + 1) if width > 1 or "(" in name else ()):
            for each in (f"{name}{k}", f"{name}[{k}]"):
                yield each, Key(variable, "column", k if width > 1 else "0")
        return
    levels, numbers = variable.levels, [str(k + 1) for k in range(len(variable.levels))]
    spelled = among(numbers)
    for level in levels:
        if not spelled.find(level):
            yield name + _plain(level), Key(variable, "level", level)
    for k in numbers:
        yield name + k, Key(variable, "number", k)
    for level in levels:
        for style, forms in _FORMS.items():
            for form in forms:
                for written in _numerals(level):
                    yield form.format(name, _plain(written)), Key(variable, style, level)
    for k in numbers[:-1]:
        for tail in (f"^{k}", f"[degree {k}]", *(f".{each}" for each in _DEGREES.get(k, ()))):
            yield name + tail, Key(variable, "degree", k)
            yield f"{name}[{tail}]", Key(variable, "degree", k)
        yield f"{name}{int(k) + 1}-{k}", Key(variable, "step", k)
    if len(levels) <= 20:
        for level in levels:
            for before in set(levels) - {level}:
                yield f"{name}{level}-{before}", Key(variable, "difference", level)
    if len(levels) == 2:
        yield name, Key(variable, "level", levels[1])


_FORMS: dict[Style, tuple[str, ...]] = {
    "level": ("{}[{}]", "{}[T.{}]", "{}_{}", "{}={}", "{} {}", "{1}.{0}"),
    "sum": ("{}[S.{}]", "{}[sum {}]"),
    "helmert": ("{}[H.{}]", "{}[helmert {}]"),
    "difference": ("{}[D.{}]", "{}[step to {}]"),
}


def _numerals(level: str) -> set[str]:
    """Other software may have read the level 02 as a number, and written 2 or 2.0."""
    if not re.fullmatch(r"-?\d{1,15}(\.0*)?", level):
        return {level}
    return {level, str(int(float(level))), str(float(level))}
