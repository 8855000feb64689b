"""A whole LaTeX document, for pdflatex with only the standard packages."""

import re
from collections.abc import Callable, Sequence

from ..document import Atom, Document, Grid, Math, Side, Value, Words
from ..printing import latex_text
from .text import lines_of

Escape = Callable[[str], str]
_NOTATION = str.maketrans(
    {
        "β": r"\beta ",
        "γ": r"\gamma ",
        "η": r"\eta ",
        "θ": r"\theta ",
        "Σ": r"\Sigma ",
        "Δ": r"\Delta ",
        "·": r"\cdot ",
        "−": "-",
        "≈": r"\approx ",
        "√": r"\surd ",
        "′": r"{}^{\prime}",
        "⁻": "^{-",
        "¹": "1}",
    }
)
_PREAMBLE = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern,amsmath,amssymb,graphicx}
\usepackage[margin=2cm]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\setlength{\emergencystretch}{3em}
\renewcommand{\arraystretch}{1.25}
% A display that is shrunk where it would not fit the page.
\newsavebox{\display}
\newcommand{\fitted}[1]{\sbox{\display}{$#1$}%
  \ifdim\wd\display>\linewidth\sbox{\display}{\resizebox{\linewidth}{!}{\usebox{\display}}}\fi
  \ifdim\dimexpr\ht\display+\dp\display>.9\textheight
    \sbox{\display}{\resizebox*{!}{.9\textheight}{\usebox{\display}}}\fi
  \par\nobreak\medskip\centerline{\usebox{\display}}\par\medskip}
\begin{document}"""


def render(document: Document) -> str:
    parts = [_PREAMBLE, rf"\section*{{{latex_text(document.title)}}}"]
    for section in document.sections:
        if len(document.sections) > 1:
            parts.append(rf"\subsection*{{{latex_text(section.title)}}}")
        for step in section.steps:
            parts.append(
                prose(step.sentence, latex_text, latex_text)
                + r"\nopagebreak" * bool(step.equations)
            )
            parts += [_display(line) for equation in step.equations for line in lines_of(equation)]
    return "\n\n".join([*parts, r"\end{document}"]) + "\n"


def _display(line: Sequence[Side]) -> str:
    if any(isinstance(atom, Grid) for side in line for atom in side.atoms):
        return rf"\fitted{{{math(line, latex_text)}}}"
    # Set as a paragraph, a long sum breaks across lines.
    return rf"{{\centering $\displaystyle {math(line, latex_text)}$\par}}"


def prose(sentence: Sequence[Words | Math], words: Escape, labels: Escape) -> str:
    parts = [
        words(each.text) if isinstance(each, Words) else f"${_atom(each, labels).strip()}$"
        for each in sentence
    ]
    return "".join(parts).replace("$$", "")


def math(sides: Sequence[Side], escape: Escape) -> str:
    atoms = (atom for side in sides for atom in (Math(side.relation), *side.atoms))
    return " ".join(_atom(atom, escape) for atom in atoms).strip()


def _atom(atom: Atom, escape: Escape) -> str:
    if isinstance(atom, Value):
        return atom.latex
    if isinstance(atom, Grid):
        return _grid(atom, escape)
    upright = re.sub(r"[A-Za-z]{2,}", r"\\mathrm{\g<0>}", atom.text).translate(_NOTATION)
    return upright + rf"_{{\text{{{escape(atom.subscript)}}}}}" * bool(atom.subscript)


def _grid(grid: Grid, escape: Escape) -> str:
    def label(text: str) -> str:
        return rf"{{\scriptstyle\text{{{escape(text)}}}}}"

    layout = "".join("|" * (at in grid.column_rules) + "r" for at in range(len(grid.entries[0])))
    rows = [
        [f"{{{entry.latex}}}" if entry.latex[0] in "[*" else entry.latex for entry in row]
        for row in grid.entries
    ]
    header = [list(map(label, grid.columns))] if grid.columns else []
    if grid.rows:
        layout, header = f"l|{layout}", [["", *each] for each in header]
        rows = [[label(name), *row] for name, row in zip(grid.rows, rows, strict=True)]
    ruled = {*grid.row_rules, *[0] * bool(header)}
    lines = [" & ".join(each) for each in header]
    lines += [r"\hline " * (at in ruled) + " & ".join(row) for at, row in enumerate(rows)]
    body = " \\\\\n".join(lines)
    return rf"\left[\begin{{array}}{{{layout}}}" + f"\n{body}\n" + r"\end{array}\right]"
