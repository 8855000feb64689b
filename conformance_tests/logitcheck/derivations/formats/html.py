"""HTML with MathML, which browsers set by themselves, so the page needs no network."""

import jinja2

from ...reports.markup import templates
from ..document import Document, Grid, Math
from .text import OPERATORS, lines_of


def _template() -> jinja2.Template:
    environment = templates(__package__, ".")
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
