"""A formula, tied to a table's columns.

Before patsy sees it, each column and each function is replaced by a name of our own. So any
column name will do, none is ever evaluated, and only the listed functions can be called.
"""

import re
from collections.abc import Collection, Sequence
from tokenize import TokenError
from typing import Any

import patsy

from ..errors import CannotCheck
from .functions import CONSTANTS, FACTOR_MAKERS, FUNCTIONS
from .names import among, choices, listed, quoted

MAX_FORMULA, MAX_TERMS = 10_000, 1000
_MOST_WRITTEN = 100_000
_TOKEN = re.compile(
    r"""Q\(\s*(?P<q>["'])(?P<patsy>.*?)(?P=q)\s*\) | `(?P<ticked>[^`]*)`
    | (?P<literal>"[^"]*" | '[^']*' | (?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?![\w.]))
    | (?P<word>[\w.]+) (?P<after>\s*\( | \s*=(?!=))? | (?P<power>\^)""",
    re.VERBOSE,
)
_ALIAS = re.compile(r"""("[^"]*"|'[^']*')|\b(_[cf]\d+)\b""")
Term = tuple[str, ...]
"""The code of each variable in a product. The intercept has none."""


def mentioned(text: str) -> list[str]:
    """Whatever in a formula could be a column's name."""
    tokens = _TOKEN.finditer(text)
    return [name for each in tokens if (name := each["patsy"] or each["ticked"] or each["word"])]


class Vocabulary:
    """Turns the formulas on one table into code, and code back into what a user would write."""

    def __init__(self, header: Sequence[str], source: str) -> None:
        self._header = [name for name in dict.fromkeys(header) if name]
        self._source, self._names = source, among(self._header)
        self._written: dict[str, str] = {}
        self.column_of: dict[str, str] = {}
        self.functions: dict[str, Any] = {}

    def column(self, name: str) -> str:
        if (found := self._names.find(name)) is None:
            odd = [each for each in self._header if name in re.split(r"[^\w.]", each)]
            advice = f"in a formula, write `{odd[0]}`" if odd else choices(name, self._header)
            raise CannotCheck(f"{self._source} has no column {quoted(name)}: {advice}")
        return found

    def alias(self, column: str) -> str:
        alias = f"_c{self._header.index(column)}"
        self._written[alias] = self.column_of[alias] = column
        return alias

    def written(self, code: str) -> str:
        return _ALIAS.sub(lambda each: each[1] or self._written[each[2]], code).replace(" ** ", "^")

    def columns(self, code: str) -> list[str]:
        aliases = dict.fromkeys(each[2] for each in _ALIAS.finditer(code))
        return [self.column_of[alias] for alias in aliases if alias in self.column_of]

    def is_column(self, code: str) -> bool:
        return code in self.column_of or self.makes_a_factor(code)

    def makes_a_factor(self, code: str) -> bool:
        """Whether this is a column inside nothing but calls such as `factor`."""
        calls = re.match(r"((?:_f\d+\()+)_c\d+[,)]", code)
        if not calls:
            return False
        return all(self._written[name] in FACTOR_MAKERS for name in calls[1][:-1].split("("))

    def responses(self, left: str) -> list[str]:
        """The code of one variable, or of each column of counts."""
        counts = re.fullmatch(r"cbind\((.*)\)", left, re.DOTALL)
        codes: list[str] = []
        for part in _outside_brackets(counts[1], ",") if counts else [left]:
            # Between counts, a sign is arithmetic.
            signed = any(len(_outside_brackets(part, sign)) > 1 for sign in "+-*/")
            terms = self.terms(f"I({part})" if signed and counts else part)
            codes += [code for term in terms for code in term]
        if not codes or len(set(codes)) < len(codes) or (len(codes) > 1) != bool(counts):
            raise CannotCheck(f"the response {quoted(left)} must be a column, or cbind(a, b, c)")
        return codes

    def terms(self, text: str, taken: Collection[str | None] = ()) -> list[Term]:
        """A dot stands for the columns that are not `taken`."""
        if len(text) > MAX_FORMULA:
            raise CannotCheck(f"the formula is longer than the limit of {MAX_FORMULA} characters")
        code = _TOKEN.sub(lambda token: self._replace(token, taken), text).strip()
        try:
            is_vast = _most_terms(code) > _MOST_WRITTEN
            parsed = [] if is_vast else patsy.ModelDesc.from_formula(code).rhs_termlist
        except (patsy.PatsyError, SyntaxError, RecursionError, TokenError) as error:
            reason = self.written(str(error).partition("\n")[0])
            raise CannotCheck(f"cannot read the formula {quoted(text)}: {reason}") from None
        if is_vast or len(parsed) > MAX_TERMS:
            raise CannotCheck(f"the formula has more terms than the limit of {MAX_TERMS}")
        terms = sorted((tuple(each.code for each in term.factors) for term in parsed), key=len)
        for variable in (variable for term in terms for variable in term):
            if len(_outside_brackets(variable, "|")) > 1 or "%in%" in variable.replace(" ", ""):
                raise CannotCheck(f"cannot read {quoted(text)}: the operators are + - * : / and ^")
            if not self.columns(variable):
                raise CannotCheck(f"{self.written(variable)} in the formula uses no column")
        return terms

    def _replace(self, token: re.Match[str], taken: Collection[str | None]) -> str:
        word, after = token["word"], (token["after"] or "").strip()
        if token["power"]:
            return "**"
        if token["literal"] or after == "=" or word == "in":
            return token[0]
        if after == "(":
            if word not in FUNCTIONS:
                plain = sorted((name for name in FUNCTIONS if "." not in name), key=str.lower)
                raise CannotCheck(
                    f"a formula cannot use {word}(): add its values to the data as a column. "
                    f"The functions are {', '.join(plain)}"
                )
            return self._function(word, FUNCTIONS[word]) + "("
        if word == ".":
            rest = [name for name in self._header if name not in taken]
            if not rest:
                raise CannotCheck(
                    f"the dot stands for nothing: there is only {listed(self._header)}"
                )
            return f"({' + '.join(map(self.alias, rest))})"
        if word in CONSTANTS and word not in self._header:
            return self._function(word, CONSTANTS[word])
        return self.alias(self.column(token["patsy"] or token["ticked"] or word or ""))

    def _function(self, name: str, meaning: Any) -> str:
        alias = f"_f{[*FUNCTIONS, *CONSTANTS].index(name)}"
        self._written[alias], self.functions[alias] = name, meaning
        return alias


def _most_terms(code: str) -> float:
    """A bound on how many terms patsy will write out, to refuse a formula before it tries."""
    total = 0.0
    for summand in _outside_brackets(code.replace("**", "^"), "+"):
        product = 1.0
        for each in _outside_brackets(summand, "*"):
            base, *power = (part.strip() for part in _outside_brackets(each, "^"))
            size = _most_terms(base[1:-1]) if re.fullmatch(r"\(.*\)", base, re.DOTALL) else 1
            product *= 1 + size ** min(
                int(power[0]) if power and power[0].isdecimal() else 1, size, 20
            )
        total += product - 1
    return min(total, 1e9)


def sides(text: str, example: str) -> tuple[str, str]:
    parts = [part.strip() for part in _outside_brackets(text, "~")]
    if len(parts) != 2 or not all(parts):
        raise CannotCheck(f"the formula {quoted(text)} must have the form {example!r}")
    return parts[0], parts[1]


def _outside_brackets(text: str, separator: str) -> list[str]:
    parts, depth = [""], 0
    for piece in re.findall(r"""`[^`]*`|"[^"]*"|'[^']*'|.""", text, re.DOTALL):
        depth += (piece == "(") - (piece == ")")
        if piece == separator and depth <= 0:
            parts.append("")
        else:
            parts[-1] += piece
    return parts
