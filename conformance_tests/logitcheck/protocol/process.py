"""A child process that cannot hang the harness, fill its memory or outlive it."""

import contextlib
import math
import os
import signal
import subprocess
import sys
import threading
import time
import uuid
from collections.abc import Sequence
from typing import Any

import psutil

from ..errors import CannotCheck
from .messages import MAX_LINE_BYTES, Breach

_LOG_BYTES = 2000
_POLL_SECONDS = 0.05
_MARK = "LOGITCHECK_PROCESS"


class Process:
    def __init__(self, command: Sequence[str], folder: str | None = None) -> None:
        self._mark = uuid.uuid4().hex
        pipe = subprocess.PIPE
        try:
            self._child: Any = subprocess.Popen(
                command,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                cwd=folder,
                env={**os.environ, _MARK: self._mark},
                start_new_session=True,
            )
        except OSError as error:
            raise CannotCheck(f"cannot start {command[0]}: {error.strerror}") from None
        self._log = b""
        self._timeout = self._deadline = math.inf
        self._timed_out = False
        self._closed = threading.Event()
        self._threads = [
            threading.Thread(target=f, daemon=True) for f in (self._drain, self._watch)
        ]
        for thread in self._threads:
            thread.start()

    @property
    def log(self) -> str:
        """The end of what it wrote to standard error."""
        return "\n".join(self._log.decode(errors="replace").strip().splitlines()[-12:])

    def send(self, line: bytes, timeout: float) -> None:
        self._timeout, self._deadline = timeout, time.monotonic() + timeout
        # If it has died, `receive` says so.
        with contextlib.suppress(OSError):
            self._child.stdin.write(line)
            self._child.stdin.flush()
        self._deadline = math.inf

    def receive(self) -> bytes:
        self._deadline = time.monotonic() + self._timeout
        line: bytes = b"\n"
        while line.isspace() and line.endswith(b"\n") and not self._timed_out:
            line = self._child.stdout.readline(MAX_LINE_BYTES)
        self._deadline = math.inf
        if self._timed_out:
            raise Breach("protocol.timely", f"gave no answer within {self._timeout:g} s")
        if len(line) == MAX_LINE_BYTES:
            limit = MAX_LINE_BYTES // 2**20
            raise Breach("protocol.reply", f"flooded standard output: a line passed {limit} MB")
        if not line.strip():
            raise Breach("protocol.alive", f"{self._ending()} without answering")
        return line

    def close(self, grace: float = 0) -> None:
        """Give it `grace` seconds to end by itself, then end it and all that it started."""
        self._closed.set()
        try:
            if grace:
                with contextlib.suppress(OSError, subprocess.TimeoutExpired):
                    self._child.stdin.close()
                    self._child.wait(grace)
        finally:
            self._kill()
        self._child.wait()
        for thread in self._threads:
            thread.join(1)
        for stream in self._child.stdin, self._child.stdout:
            with contextlib.suppress(OSError):
                stream.close()

    def _ending(self) -> str:
        try:
            status = self._child.wait(1)
        except subprocess.TimeoutExpired:
            return "closed its standard output"
        if status < 0:
            return f"was killed by signal {-status} ({signal.strsignal(-status)})"
        return f"exited with status {status}"

    def _drain(self) -> None:
        with self._child.stderr as stream:
            while chunk := stream.read1(2**16):
                self._log = (self._log + chunk)[-_LOG_BYTES:]

    def _watch(self) -> None:
        """Killing every process that holds the pipes is what unblocks a read or a write."""
        while not self._closed.wait(_POLL_SECONDS):
            if time.monotonic() > self._deadline:
                self._timed_out = self._child.poll() is None
                self._kill()
                return

    def _kill(self) -> None:
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(self._child.pid, signal.SIGKILL)
        self._child.kill()
        # A descendant that left the process group still carries the mark.
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error, OSError):
                if process.environ().get(_MARK) == self._mark:
                    process.kill()
