"""What the label of a logit says about its category."""

import re
from collections.abc import Sequence

from ..data.names import Names

_POSITION = re.compile(r"log\W*mu\W*(\d+)\W*mu\W*\d+\W*|(?:[A-Za-z]+[ _=.]?)?(\d+)(?:\.0)?")
_MAX_PAIRED = 30


class Logits:
    def __init__(self, categories: Sequence[str], response: str) -> None:
        self.categories = categories
        forms = ["{1}", "{0}={1}", "{0}[{1}]", "{0}[T.{1}]", "{0}{1}", "{0}_{1}"]
        spellings = [(form.format(response, name), name) for form in forms for name in categories]
        if len(categories) <= _MAX_PAIRED:
            spellings += [
                (form.format(name, other), name)
                for form in ("{} vs {}", "{}/{}", "log({}/{})")
                for name in categories
                for other in categories
            ]
        self._names = Names(spellings)

    def category(self, label: str) -> str | None:
        return self._names.find(label) or self._names.find(label.replace(",", "."))

    def position(self, label: str) -> int | None:
        """The number in a label such as 2, V2 or log(mu[,2]/mu[,3])."""
        found = _POSITION.fullmatch(label) if len(label) < 50 else None
        position = int(found[1] or found[2]) if found else None
        return position if position is not None and position <= len(self.categories) else None

    def knows(self, label: str) -> bool:
        return self.category(label) is not None or self.position(label) is not None

    def named(self, labels: Sequence[str]) -> list[str] | None:
        """The categories, if each label names one of its own."""
        names = [name for label in labels if (name := self.category(label)) is not None]
        return names if len(set(names)) == len(labels) else None
