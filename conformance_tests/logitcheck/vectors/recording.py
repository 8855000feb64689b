"""A file of replies, as a candidate that can only repeat them."""

from collections import defaultdict, deque
from pathlib import Path
from typing import Any

import msgspec

from ..cases.case import Case, to_json
from ..errors import CannotCheck
from ..files import read_text
from ..protocol.candidate import Candidate, read_hello
from ..protocol.launch import Launch
from ..protocol.messages import Breach, Conventions, Hello, Reply, parse_reply
from ..protocol.translation import Translation
from .files import Manifest

_MAX_BYTES = 512 * 2**20


def read_replies(file: Path) -> dict[float, Reply]:
    replies: dict[float, Reply] = {}
    for number, line in enumerate(read_text(file, _MAX_BYTES).split("\n"), 1):
        if not line.strip():
            continue
        try:
            reply = parse_reply(line.encode(), "has")
        except Breach as breach:
            raise CannotCheck(f"{file}, at line {number}, {breach}") from None
        if replies.setdefault(reply.id, reply) is not reply:
            raise CannotCheck(f"{file}, at line {number}, answers the id {reply.id} a second time")
    return replies


class Recording(Candidate):
    def __init__(self, file: Path, manifest: Manifest, greeting: Reply | None) -> None:
        self.launch = Launch(answers=str(file))
        self._replies: dict[bytes, deque[Reply]] = defaultdict(deque)
        self._asked = b""
        self._hello = Hello(
            manifest.operations,
            name=file.stem,
            arithmetic=manifest.arithmetic,
            conventions=manifest.conventions,
        )
        if greeting and greeting.is_answer:
            self._hello = _agreeing(read_hello(greeting), manifest)

    def add(self, case: Case, reply: Reply) -> None:
        args = to_json(Translation(case, self.hello.conventions).args)
        self._replies[msgspec.json.encode([case.operation, args])].append(reply)

    def send(self, op: str, args: dict[str, Any]) -> None:
        self._asked = msgspec.json.encode([op, args])

    def receive(self) -> Reply:
        """A request that was made twice gets each of its replies in turn."""
        if not (replies := self._replies.get(self._asked)):
            return Reply(0, unsupported="it was never asked")
        replies.rotate(-1)
        return replies[-1]

    def close(self, grace: float = 0) -> None:
        pass


def _agreeing(hello: Hello, manifest: Manifest) -> Hello:
    """Vectors may be narrower than a candidate's conventions, but not otherwise."""
    own, made = hello.conventions, manifest.conventions
    suits = (getattr(own, k) in ("any", getattr(made, k)) for k in Conventions.__struct_fields__)
    if hello.arithmetic != manifest.arithmetic or not all(suits):
        declared = {"arithmetic": hello.arithmetic, **msgspec.to_builtins(own)}
        options = " ".join(f"--{name} {value}" for name, value in declared.items())
        raise CannotCheck(
            "the vectors do not suit what the reply to `hello` declares. "
            f"Make some that do: logitcheck vectors {options}"
        )
    return msgspec.structs.replace(hello, conventions=made)
