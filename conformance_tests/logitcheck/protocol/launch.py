"""From what the user names to a command that speaks the protocol."""

import shlex
import shutil
import sys
from pathlib import Path

import msgspec

from ..errors import CannotCheck

_HOST = Path(__file__).with_name("host.py")
_ADAPTERS = Path(__file__).parent.parent / "adapters"
_DISTRIBUTIONS = {"sklearn": "scikit-learn"}


def bundled() -> dict[str, Path]:
    paths = (path for suffix in ("py", "R") for path in sorted(_ADAPTERS.glob(f"[!_]*.{suffix}")))
    return {path.stem: path for path in paths}


class Launch(msgspec.Struct, frozen=True, omit_defaults=True):
    """`candidate` is a bundled adapter, a `.py` file or a module; `command` is any program."""

    candidate: str | None = None
    command: tuple[str, ...] = ()
    python: str | None = None
    folder: str | None = None
    answers: str | None = None
    """A file of replies, in place of anything that runs."""

    def __post_init__(self) -> None:
        if bool(self.candidate) + bool(self.command) + bool(self.answers) != 1:
            raise CannotCheck(
                "name one candidate: a .py file, a module, a command after --, "
                f"or a bundled adapter ({', '.join(bundled())})"
            )
        if self.python and not self.is_python:
            raise CannotCheck("--python is only for a Python candidate")

    def __str__(self) -> str:
        """As it is typed after `logitcheck run`."""
        if self.answers:
            return shlex.join(["--answers", self.answers])
        if self.command:
            return shlex.join(["--", *self.command])
        return shlex.join(
            [str(self.candidate), *(["--python", self.python] if self.python else [])]
        )

    @property
    def is_python(self) -> bool:
        return bool(self.candidate) and not self._is_r

    @property
    def _is_r(self) -> bool:
        return self.candidate in bundled() and bundled()[self.candidate].suffix == ".R"

    def arguments(self) -> list[str]:
        if self.candidate is None:
            return list(self.command)
        if not self._is_r:
            return [self.python or sys.executable, str(_HOST), *self._target(self.candidate)]
        if not shutil.which("Rscript"):
            raise CannotCheck(
                f"{self.candidate} needs R, and Rscript is not on the PATH. Install R "
                "(on Debian or Ubuntu: apt-get install r-base-core r-cran-jsonlite)"
            )
        files = [_ADAPTERS / "_protocol.R", _ADAPTERS / "_models.R", bundled()[self.candidate]]
        return ["Rscript", "-e", "for(file in commandArgs(TRUE))source(file)", *map(str, files)]

    def advice(self, module: str) -> str:
        """What to do about a module that the candidate could not import."""
        if not self.is_python:
            return (
                f'the R package {module} is not installed. Run install.packages("{module}") in R, '
                f"or on Debian or Ubuntu: apt-get install r-cran-{module.lower()}"
            )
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
            install = f"{python} -m pip install {_DISTRIBUTIONS.get(package, package)}"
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
