"""A trusted Python module as a candidate in this process, with no time limit and no isolation."""

from collections.abc import Callable

from .candidate import Candidate
from .host import Host
from .launch import Launch


class _Connection:
    log = ""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._request = b""

    def send(self, line: bytes, timeout: float) -> None:
        self._request = line

    def receive(self) -> bytes:
        return self._host.respond(self._request)

    def close(self, grace: float = 0) -> None:
        self._request = b""


def in_process(make_module: Callable[[], object], name: str = "candidate") -> Candidate:
    """Each restart makes the module anew."""
    return Candidate(Launch(name), connect=lambda: _Connection(Host(make_module(), name)))
