"""One expression in plain text, LaTeX and MathML. A symbol's name stays text in each."""

import html
import re
from functools import lru_cache
from typing import Any

from pylatexenc.latexencode import unicode_to_latex
from sympy.printing.latex import LatexPrinter
from sympy.printing.mathml import MathMLPresentationPrinter
from sympy.printing.str import StrPrinter

from .document import Value

# What pdflatex can set with its usual fonts and no further packages.
_SETTABLE = re.compile(r"[ -~¡-¥§-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-žΑ-ΡΣ-Ωα-ω–—‘’“”…€−≤≥≈∞]")
_WELL_BEHAVED = re.compile(r"[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)*")


def latex_text(text: str) -> str:
    """Any other character is written as its code point."""
    settable = (each if _SETTABLE.match(each) else f"<U+{ord(each):04X}>" for each in text)
    escaped: str = unicode_to_latex(
        "".join(settable), unknown_char_policy="unihex", unknown_char_warning=False
    )
    # Braces stop the ligatures that would turn -- into a dash, and [ from opening an option.
    return re.sub(r"(?<!\\)[-\[\]*`',](?![^{]*\})", r"{\g<0>}", escaped)


class _Text(StrPrinter):  # type: ignore[misc]
    def _print_Exp1(self, _: Any) -> str:
        return "exp(1)"


class _Latex(LatexPrinter):  # type: ignore[misc]
    def _print_Symbol(self, symbol: Any, style: str = "plain") -> str:
        if _WELL_BEHAVED.fullmatch(symbol.name):
            return str(super()._print_Symbol(symbol, style))
        return rf"\textit{{{latex_text(symbol.name)}}}"


class _MathML(MathMLPresentationPrinter):  # type: ignore[misc]
    def _print_Symbol(self, symbol: Any, style: str = "plain") -> Any:
        if _WELL_BEHAVED.fullmatch(symbol.name):
            return super()._print_Symbol(symbol, style)
        node = self.dom.createElement("mi")
        node.appendChild(self.dom.createTextNode(html.escape(symbol.name)))
        return node


@lru_cache(maxsize=4096)
def printed(value: Any) -> Value:
    text = _Text().doprint(value).replace("**", "^").replace("*", "·")
    text = re.sub(r"\bsqrt(\((\d+)\))?", lambda found: "√" + (found[2] or ""), text)
    mathml = re.sub(r"(<m[no]>)-", r"\1−", _MathML().doprint(value))
    return Value(text, _Latex().doprint(value), mathml)
