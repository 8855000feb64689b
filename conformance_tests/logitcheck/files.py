"""Reading and writing stored files."""

import os
import tomllib
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from .errors import CannotCheck

Stored = TypeVar("Stored")
MAX_FILE_BYTES = 64 * 2**20
MAX_TOML_BYTES = 2**20


class _Versioned(msgspec.Struct):
    format: int


def write_whole(path: Path, content: bytes) -> None:
    """Write the file completely, or leave what was there."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(content)  # A pipe or device, such as /dev/stdout, cannot be replaced.
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f".{target.name}.{os.getpid()}.partial")
        try:
            partial.write_bytes(content)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise CannotCheck(f"cannot write {path}: {error.strerror}") from None


def require_apart(outputs: Iterable[Path | None], inputs: Iterable[Path | str | None]) -> None:
    """No output may replace an input, or another output."""
    taken = {os.path.realpath(each) for each in inputs if each}
    for path in filter(None, outputs):
        if os.path.realpath(path) in taken and (path.is_file() or not path.exists()):
            raise CannotCheck(f"{path} is named twice, and writing it would lose what it holds")
        taken.add(os.path.realpath(path))


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    try:
        if path.stat().st_size > limit:
            raise CannotCheck(f"{path} is larger than the limit of {limit // 2**20} MB")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise CannotCheck(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise CannotCheck(f"{path} is not UTF-8 text: save it as UTF-8") from None


def to_json(stored: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(stored)) + b"\n"


def load_json(
    path: Path, kind: type[Stored], what: str, newest_format: int, limit: int = MAX_FILE_BYTES
) -> Stored:
    text = read_text(path, limit)
    try:
        if (version := msgspec.json.decode(text, type=_Versioned).format) > newest_format:
            raise CannotCheck(f"{path} has format {version}, which needs a newer logitcheck")
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise CannotCheck(f"{path} is not {what}: {error}") from None


def load_toml(path: Path, exact_decimals: bool = False) -> dict[str, Any]:
    try:
        return tomllib.loads(
            read_text(path, MAX_TOML_BYTES), parse_float=Decimal if exact_decimals else float
        )
    except (ValueError, RecursionError) as error:
        raise CannotCheck(f"{path} is not valid TOML: {error}") from None
