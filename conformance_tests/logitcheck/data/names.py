"""Matching a name as it was typed or exported to the one in the data."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from typing import Generic, TypeVar

Meaning = TypeVar("Meaning")
_LISTED, _QUOTED = 12, 60
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def tidied(text: str) -> str:
    """What looks the same is: a no-break space and a space, an accent with its letter or after."""
    return unicodedata.normalize("NFC", text.strip()).replace("\N{NO-BREAK SPACE}", " ")


def alike(labels: Sequence[str]) -> list[str]:
    """Those that differ from another only in case, spaces, width or a closing full stop."""
    cores = [_caseless(unicodedata.normalize("NFKC", label).rstrip(".")) for label in labels]
    return [label for label, core in zip(labels, cores, strict=True) if cores.count(core) > 1]


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def _spaceless(name: str) -> str:
    """Also one spelling for each number: 2, 2.0 and 02."""
    return repr(float(name) + 0) if is_number(name) else re.sub(r"\s", "", tidied(name))


def _caseless(name: str) -> str:
    return _spaceless(name).casefold()


def _mangled(name: str) -> str:
    """As R's `make.names` and its like leave it: a dot for each sign, and X before a non-letter."""
    return re.sub(r"[\W_]", ".", re.sub(r"^X(?=[\d.])", "", name.strip())).casefold()


_LOOSER: tuple[Callable[[str], str], ...] = (str, _spaceless, _caseless, _mangled)


class Names(Generic[Meaning]):
    """An exact spelling wins. A looser one counts only where it has a single meaning."""

    def __init__(self, spellings: Iterable[tuple[str, Meaning]]) -> None:
        self._meanings: list[dict[str, list[Meaning]]] = [{} for _ in _LOOSER]
        for name, meaning in spellings:
            for loosen, known in zip(_LOOSER, self._meanings, strict=True):
                if meaning not in (same := known.setdefault(loosen(name), [])):
                    same.append(meaning)

    def find(self, name: str) -> Meaning | None:
        for loosen, known in zip(_LOOSER, self._meanings, strict=True):
            # Without its signs, −1 would pass for +1.
            if loosen is _mangled and is_number(name):
                break
            if found := known.get(loosen(name)):
                return found[0] if len(found) == 1 or loosen is str else None
        return None


def among(names: Iterable[str]) -> Names[str]:
    return Names((name, name) for name in names)


def quoted(text: str) -> str:
    return repr(text if len(text) <= _QUOTED else text[:_QUOTED] + "…")


def listed(names: Sequence[str]) -> str:
    return ", ".join(name[:_QUOTED] for name in names[:_LISTED]) + ", …" * (len(names) > _LISTED)


def choices(name: str, known: Sequence[str]) -> str:
    """The end of a message about an unknown name."""
    close = get_close_matches(name, known, n=1)
    hint = f". Did you mean {quoted(close[0])}?" if close else ""
    return f"the choices are {listed(known)}{hint}"


def in_natural_order(labels: Iterable[str]) -> list[str]:
    """By value if all are numbers, and otherwise as in a dictionary."""
    labels = list(labels)
    if all(map(is_number, labels)):
        return sorted(labels, key=float)
    return sorted(labels, key=lambda label: (label.casefold(), label.swapcase()))
