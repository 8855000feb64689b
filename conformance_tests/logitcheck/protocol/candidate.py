"""A conversation with a candidate, which starts it again whenever it breaks the protocol."""

from collections.abc import Callable
from typing import Any, Protocol, Self

import msgspec

from ..errors import CannotCheck
from .launch import Launch
from .messages import PROTOCOL, Breach, Hello, Reply, parse_reply, preview, request_line
from .process import Process

DEFAULT_TIMEOUT = 10.0
_MIN_STARTUP_SECONDS = 10.0


class Connection(Protocol):
    @property
    def log(self) -> str: ...
    def send(self, line: bytes, timeout: float) -> None: ...
    def receive(self) -> bytes: ...
    def close(self, grace: float = 0) -> None: ...


class Candidate:
    """Use it in a `with` block. It starts at once, and is greeted when first needed."""

    def __init__(
        self,
        launch: Launch,
        timeout: float = DEFAULT_TIMEOUT,
        connect: Callable[[], Connection] | None = None,
    ) -> None:
        self.launch = launch
        self._timeout = timeout
        self._connect = connect or (lambda: Process(launch.arguments(), launch.folder))
        self._connection = self._connect()
        self._hello: Hello | None = None
        self._ready = self._ended = False
        self._id = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        self.close(grace=0 if error else 1)

    @property
    def hello(self) -> Hello:
        if self._hello is None:
            try:
                self._hello = self._greet()
            except Breach as breach:
                log = f"\nThe end of its log:\n{breach.log}" if breach.log else ""
                raise CannotCheck(f"at start-up, the candidate {breach}{log}") from None
        return self._hello

    def send(self, op: str, args: dict[str, Any]) -> None:
        """Ask without waiting, so that the harness can work while the candidate does."""
        if not self._ready:
            self._greet()
        self._id += 1
        self._connection.send(request_line(self._id, op, args), self._timeout)

    def receive(self) -> Reply:
        try:
            reply = parse_reply(self._connection.receive())
            if reply.id != self._id:
                wrong = preview(str(reply.id), 30)
                raise Breach("protocol.reply", f"answered request {self._id} with id {wrong}")
        except Breach as breach:
            self.close()
            breach.log = self._connection.log
            raise
        return reply

    def close(self, grace: float = 0) -> None:
        """End the process. The next request starts a new one."""
        if not self._ended:
            self._ready, self._ended = False, True
            self._connection.close(grace)

    def _greet(self) -> Hello:
        if self._ended:
            self._connection, self._ended = self._connect(), False
        self._id = 0
        startup = max(3 * self._timeout, _MIN_STARTUP_SECONDS)
        self._connection.send(request_line(0, "hello", {"protocol": PROTOCOL}), startup)
        reply = self.receive()
        if reply.missing:
            raise CannotCheck(self.launch.advice(reply.missing))
        if not reply.is_answer:
            refusal = preview(str(reply.error or reply.unsupported), 400)
            raise CannotCheck(f"the candidate refused to start: {refusal}")
        hello = read_hello(reply)
        self._ready = True
        return hello


def read_hello(reply: Reply) -> Hello:
    try:
        hello = msgspec.convert(reply.result, Hello)
        msgspec.json.encode(hello)  # Fails on text that no report could hold.
    except (msgspec.ValidationError, UnicodeError) as error:
        raise CannotCheck(f"the candidate's hello (or ABOUT) is not valid: {error}") from None
    if hello.protocol != PROTOCOL:
        raise CannotCheck(f"the candidate speaks protocol {hello.protocol}, not {PROTOCOL}")
    return hello
