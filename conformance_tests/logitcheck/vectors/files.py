"""A folder of vectors: a manifest, a file for each operation, and the bare requests."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct

from ..errors import CannotCheck
from ..files import load_json, to_json, write_whole
from ..protocol.messages import PROTOCOL, Arithmetic, Conventions, request_line
from ..specification import SPEC, Level

VECTORS_FORMAT = 1
FROZEN = Path(str(SPEC / "vectors"))
MANIFEST, REQUESTS = "manifest.json", "requests.jsonl"
_MAX_BYTES = 512 * 2**20


class Limits(Struct):
    """Entry by entry, row after row. null is no limit, and there an infinity is right."""

    low: list[float | None]
    high: list[float | None]


class Field(Struct, omit_defaults=True):
    requirement: str
    shape: list[int]
    value: list[float | None]
    """Row after row. null is too large for a float."""
    must: Limits
    should: Limits | None = None
    """The narrower limits of the operation's `accuracy` requirement."""
    exact: list[str] | None = None
    """What an exact candidate must give, in place of the limits."""
    optional: bool = False
    may_be_nan: bool = False


class Posed(Struct, omit_defaults=True):
    """The part of a vector that states the question."""

    id: int
    requirements: list[str]
    args: dict[str, Any]
    refuse: str | None = None
    """Why the input is invalid."""
    alternative_to: int | None = None
    """The same question in another form. One of them is enough."""


class Vector(Posed, kw_only=True):
    level: Level
    """To miss a SHOULD is only a warning."""
    expected: dict[str, Field] = {}
    """By field. A result that is one array is under `result`."""
    catches: list[str] = []
    """Named faults that it was chosen for."""


Part = TypeVar("Part", bound=Posed)


class VectorFile(Struct, Generic[Part]):
    format: int
    operation: str
    vectors: list[Part]


class Manifest(Struct, kw_only=True):
    format: int = VECTORS_FORMAT
    logitcheck: str
    seed: int
    cases: int
    arithmetic: Arithmetic
    conventions: Conventions
    operations: list[str]


def write_vectors(folder: Path, manifest: Manifest, found: Mapping[str, Sequence[Vector]]) -> None:
    """The manifest goes last, so that a folder which has one is whole."""
    if folder.is_dir() and any(folder.iterdir()):
        try:
            earlier = load_manifest(folder).operations
        except CannotCheck:
            raise CannotCheck(f"{folder} holds other files: name a new folder") from None
        for name in (MANIFEST, *(f"{each}.json" for each in earlier)):
            (folder / name).unlink(missing_ok=True)
    requests = [request_line(0, "hello", {"protocol": PROTOCOL})]
    for operation, vectors in found.items():
        head = f'{{"format": {VECTORS_FORMAT}, "operation": "{operation}", "vectors": [\n'
        lines = b",\n".join(map(msgspec.json.encode, vectors))
        write_whole(folder / f"{operation}.json", head.encode() + lines + b"\n]}\n")
        requests += [request_line(each.id, operation, each.args) for each in vectors]
    write_whole(folder / REQUESTS, b"".join(requests))
    write_whole(folder / MANIFEST, to_json(manifest))


def load_manifest(folder: Path) -> Manifest:
    if not (folder / MANIFEST).is_file():
        raise CannotCheck(f"{folder} holds no vectors: name their folder with --vectors")
    manifest = load_json(folder / MANIFEST, Manifest, "a manifest of vectors", VECTORS_FORMAT)
    if not all(name.isidentifier() for name in manifest.operations):
        raise CannotCheck(f"{folder / MANIFEST} lists something that is no operation")
    return manifest


def load_vectors(folder: Path, operation: str, part: type[Part]) -> list[Part]:
    kind: type[VectorFile[Part]] = VectorFile[part]  # type: ignore[valid-type]
    path = folder / f"{operation}.json"
    return load_json(path, kind, "a file of vectors", VECTORS_FORMAT, _MAX_BYTES).vectors
