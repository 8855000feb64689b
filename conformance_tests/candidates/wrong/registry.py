"""The register of wrong implementations."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Wrong:
    """One operation with one bug.

    `make` returns the function, with fresh state. `witness` lists arguments to put to one such
    function in order, and the last of them shows the bug.
    """

    name: str
    operation: str
    make: Callable
    witness: list[dict]


WRONG: dict[str, Wrong] = {}


def wrong(operation, witness):
    """Register a factory under its own name."""

    def register(make):
        name = make.__name__
        if name in WRONG:
            raise ValueError(f"{name} is registered twice")
        WRONG[name] = Wrong(name, operation, make, witness)
        return make

    return register
