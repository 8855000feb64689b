"""A conformance suite for baseline-category multinomial logit models.

Each name is loaded when it is first used, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .auditing import audit
    from .derivations import example
    from .errors import CannotCheck, ShouldWarning
    from .pairwise import pairs
    from .regression.pytest_suite import suite
    from .regression.session import run
    from .reports.report import Report

_HOMES = {
    "CannotCheck": "errors",
    "Report": "reports.report",
    "ShouldWarning": "errors",
    "audit": "auditing",
    "example": "derivations",
    "pairs": "pairwise",
    "run": "regression.session",
    "suite": "regression.pytest_suite",
}
__all__ = ["CannotCheck", "Report", "ShouldWarning", "audit", "example", "pairs", "run", "suite"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
