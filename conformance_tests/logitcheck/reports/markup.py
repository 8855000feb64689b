"""Templates for HTML and SVG, in which any text stays text."""

import jinja2

from .text import safe


def templates(package: str, folder: str = "templates") -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader(package, folder),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: safe(value) if type(value) is str else value,
    )
