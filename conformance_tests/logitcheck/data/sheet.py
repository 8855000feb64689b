"""A delimited text file, in whatever encoding and dialect it was saved."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import charset_normalizer
import clevercsv

from ..errors import CannotCheck
from .names import tidied

_CODECS = {"utf_8": "utf-8-sig", "utf_16": "utf-16", "cp1252": "cp1252"}
"""In order of preference: a table is too unlike prose to be judged by how it reads."""
_ANY_MESS = 100.0
_SEPARATORS = [",", ";", "\t", "|", " "]
_SNIFFED_LINES, _SNIFFED_TEXT = 40, 2**14
_DECIMAL = re.compile(r"[-+−]?\d*([.,])\d+([eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")


class Sheet:
    def __init__(self, path: Path, limit: int) -> None:
        self.path = path
        with self.reading():
            self.size = path.stat().st_size
            if not path.is_file():
                raise CannotCheck(f"{path} is not a regular file")
            if self.size > limit:
                raise CannotCheck(f"{path} is larger than the limit of {limit // 2**20} MB")
            found = charset_normalizer.from_path(path, threshold=_ANY_MESS, cp_isolation=[*_CODECS])
            possible = {name for match in found for name in match.could_be_from_charset}
            if not possible:
                raise CannotCheck(f"{path} is not a text file: save it as CSV, in UTF-8")
            self.encoding = next(codec for name, codec in _CODECS.items() if name in possible)
            with path.open(encoding=self.encoding) as text:
                sample = "".join(islice(text.readlines(_SNIFFED_TEXT), _SNIFFED_LINES))
            if "\0" in sample[:100]:
                raise CannotCheck(f"{path} is not a text file: save it as CSV, in UTF-8")
            if not sample.strip():
                raise CannotCheck(f"{path} is empty")
            # R puts backticks in labels, where they are not the file's quotes.
            dialect = clevercsv.Detector().detect(sample.replace("`", ""), delimiters=_SEPARATORS)
        if dialect is None:
            raise CannotCheck(f"cannot tell what separates the columns of {path}: save it as CSV")
        self.separator: str = dialect.delimiter or ","
        self.dialect: dict[str, Any] = {
            "delimiter": self.separator,
            "skipinitialspace": True,
            "escapechar": "\\" if dialect.escapechar == "\\" else None,
        }

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise CannotCheck(f"cannot read {self.path}: {error.strerror}") from None
        except UnicodeError:
            raise CannotCheck(f"{self.path} is not all in one encoding: save it as UTF-8") from None
        except (csv.Error, clevercsv.Error) as error:
            raise CannotCheck(f"{self.path} is not a table: {error}") from None

    def rows(self) -> Iterator[list[str]]:
        with self.reading(), self.path.open(encoding=self.encoding, newline="") as text:
            for row in csv.reader(text, **self.dialect):
                yield list(map(tidied, row))


def decimal_marks(cells: Iterable[str]) -> tuple[set[str], str | None]:
    """The marks that can only be decimal, and a cell such as 1,234 whose mark could be either."""
    certain, doubtful = set(), None
    for cell in cells:
        if _THOUSANDS.fullmatch(cell):
            doubtful = cell if "," in cell or not doubtful else doubtful
        elif number := _DECIMAL.fullmatch(cell):
            certain.add(number[1])
    return certain, doubtful
