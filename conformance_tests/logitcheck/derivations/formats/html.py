"""HTML with MathML, which browsers set by themselves, so the page needs no network."""

import jinja2

from ...reports.text import safe
from ..document import Document, Grid, Math
from .text import OPERATORS, lines_of


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: safe(value) if type(value) is str else value,
    )
    environment.tests |= {
        "grid": lambda x: isinstance(x, Grid),
        "math": lambda x: isinstance(x, Math),
    }
    return environment.get_template(
        "example.html", globals={"lines_of": lines_of, "operators": OPERATORS}
    )


def fragment(document: Document) -> str:
    return _template().render(document=document, whole_page=False)


def render(document: Document) -> str:
    return _template().render(document=document, whole_page=True) + "\n"
