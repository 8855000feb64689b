"""From what the user names to a command that speaks the protocol."""

import shlex
import sys
from pathlib import Path

import msgspec

from ..errors import CannotCheck

_HOST = Path(__file__).with_name("host.py")
_ADAPTERS = Path(__file__).parent.parent / "adapters"


def bundled() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_ADAPTERS.glob("[!_]*.py"))}


class Launch(msgspec.Struct, frozen=True, omit_defaults=True):
    """`candidate` is a bundled adapter, a `.py` file or a module; `command` is any program."""

    candidate: str | None = None
    command: tuple[str, ...] = ()
    python: str | None = None
    folder: str | None = None

    def __post_init__(self) -> None:
        if bool(self.candidate) == bool(self.command):
            raise CannotCheck(
                "name one candidate: a .py file, a module, a command after --, "
                f"or a bundled adapter ({', '.join(bundled())})"
            )
        if self.command and self.python:
            raise CannotCheck("--python is for a Python candidate, not for a command after --")

    def __str__(self) -> str:
        """As it is typed after `logitcheck run`."""
        if self.command:
            return shlex.join(["--", *self.command])
        return shlex.join(
            [str(self.candidate), *(["--python", self.python] if self.python else [])]
        )

    @property
    def is_python(self) -> bool:
        return not self.command

    def arguments(self) -> list[str]:
        if self.candidate is None:
            return list(self.command)
        return [self.python or sys.executable, str(_HOST), *self._target(self.candidate)]

    def advice(self, module: str) -> str:
        """What to do about a module that the candidate could not import."""
        package = module.partition(".")[0]
        if self.candidate not in bundled() and package == str(self.candidate).partition(".")[0]:
            return (
                f"{self.candidate!r} is not an importable module, a .py file "
                f"or a bundled adapter ({', '.join(bundled())})"
            )
        python = shlex.quote(self.python or sys.executable)
        if package.startswith("logitcheck"):
            return f"{self.candidate} needs logitcheck itself, which {python} does not have"
        if self.candidate in bundled() or package == "numpy":
            install = f"{python} -m pip install {package}"
            return f"{self.candidate} needs {package}, which is not installed. Run: {install}"
        return (
            f"{self.candidate} imports {module}, which {python} does not have. "
            "Install it there, or name another interpreter with --python"
        )

    def _target(self, name: str) -> list[str]:
        if name in bundled():
            return ["bundled", str(bundled()[name])]
        path = Path(self.folder or "", name)
        if name.endswith(".py"):
            if not path.is_file():
                raise CannotCheck(f"there is no file {name}")
            return ["file", name]
        if path.is_file() or not all(part.isidentifier() for part in name.split(".")):
            raise CannotCheck(
                f"{name} is not a .py file, a module or a bundled adapter "
                f"({', '.join(bundled())}). To check another program, put its command after --"
            )
        return ["module", name]
