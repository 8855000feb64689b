"""What a run is asked to do."""

from dataclasses import dataclass
from difflib import get_close_matches

from ..errors import CannotCheck
from ..specification import Requirement, requirements

DEFAULT_CASES = 150
MAX_CASES = 1_000_000


@dataclass(frozen=True)
class Settings:
    only: tuple[str, ...] = ()
    """Operations and requirement ids. None at all selects everything."""
    cases: int | None = None
    """None is the default, which a slow candidate may lower."""
    seed: int = 0
    strict: bool = False

    def __post_init__(self) -> None:
        if not 0 <= (self.cases or 0) <= MAX_CASES:
            raise CannotCheck(f"--cases must be from 0 to {MAX_CASES:,}, not {self.cases}")
        known = {name for each in selectable() for name in (each.id, each.subject)}
        for name in self.only:
            if name not in known:
                raise CannotCheck(
                    f"--only {name}: that is no operation, and no requirement of one."
                    + suggestion(name, known)
                )

    def selected(self) -> list[Requirement]:
        wanted = set(self.only)
        return [each for each in selectable() if not wanted or wanted & {each.id, each.subject}]


def selectable() -> list[Requirement]:
    """The protocol's own requirements are enforced on every case, and cannot be left out."""
    return [each for each in requirements().values() if each.subject != "protocol"]


def suggestion(name: str, known: set[str]) -> str:
    close = get_close_matches(name.lower(), sorted(known), n=3)
    return f" Did you mean {' or '.join(close)}?" if close else ""
