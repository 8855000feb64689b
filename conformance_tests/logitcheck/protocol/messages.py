"""The messages of the protocol, and how a reply line is read."""

import json
from typing import Annotated, Any, Literal

import msgspec

PROTOCOL = 1
MAX_LINE_BYTES = 4 * 2**20
Arithmetic = Literal["float64", "float32", "exact"]


class Conventions(msgspec.Struct, frozen=True, omit_defaults=True):
    baseline: Literal["any", "first", "last"] = "any"
    rows: Literal["any", "logit", "observation"] = "any"
    blocks: Literal["any", "shared"] = "any"
    coefficients: Literal["logit", "predictor"] = "logit"


class Hello(msgspec.Struct, frozen=True):
    """What a candidate says of itself."""

    operations: list[str]
    protocol: int = PROTOCOL
    name: str = "candidate"
    version: str | float | None = None
    arithmetic: Arithmetic = "float64"
    digits: Annotated[float, msgspec.Meta(ge=1)] | None = None
    conventions: Conventions = Conventions()
    cases: dict[str, Annotated[int, msgspec.Meta(ge=10)]] = {}


class Request(msgspec.Struct):
    id: int
    op: str
    args: dict[str, Any]


class Reply(msgspec.Struct):
    """Exactly one of `result`, `error` and `unsupported`."""

    id: int | float
    """Some languages write every number as a float."""
    result: Any = msgspec.UNSET
    error: Any = None
    unsupported: Any = None
    changed: list[str] = []
    missing: str | None = None

    @property
    def is_answer(self) -> bool:
        return self.result is not msgspec.UNSET


class Breach(Exception):
    """The candidate broke the protocol, and must be started again."""

    def __init__(self, requirement: str, message: str) -> None:
        super().__init__(message)
        self.requirement = requirement
        self.log = ""


def request_line(request_id: int, op: str, args: dict[str, Any]) -> bytes:
    return json.dumps({"id": request_id, "op": op, "args": args}).encode() + b"\n"


def parse_reply(line: bytes, did: str = "wrote to standard output") -> Reply:
    def malformed(what: str) -> Breach:
        shown = preview(line[:400].decode(errors="replace").strip())
        return Breach("protocol.reply", f"{did} {what}: {shown}")

    try:
        # The standard library's parser, because it reads bare NaN and Infinity.
        reply = msgspec.convert(json.loads(line.decode()), Reply)
    except (json.JSONDecodeError, UnicodeError):
        raise malformed("a line that is not JSON (logs belong on standard error)") from None
    except RecursionError:
        raise malformed("JSON that is nested too deeply") from None
    except msgspec.ValidationError as error:
        raise malformed(f"JSON that is not a reply ({error})") from None
    except ValueError:
        raise malformed("a number with thousands of digits") from None
    failures = (reply.error is not None) + (reply.unsupported is not None)
    # Serializers of fixed records write null for the fields that are not in use.
    if failures and reply.result is None:
        reply.result = msgspec.UNSET
    if failures + reply.is_answer != 1:
        raise malformed("a reply without exactly one of result, error and unsupported")
    return reply


def preview(text: str, length: int = 200) -> str:
    """A candidate's text, shortened, and without the lone surrogates that JSON can smuggle in."""
    short = text if len(text) <= length else text[:length] + "…"
    return short.encode(errors="backslashreplace").decode()
