"""The options of a run, over a project's defaults in `[tool.logitcheck]`."""

import os
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import msgspec

from ..errors import CannotCheck
from ..files import load_toml, require_apart
from ..protocol.candidate import DEFAULT_TIMEOUT
from ..protocol.launch import Launch
from ..running.settings import Settings, suggestion

_PATHS = ("known", "saved", "answers", "vectors", "json", "junit", "html")
_NAMING = ("candidate", "command", "answers")
_OF_ONE_CANDIDATE = (*_NAMING, "python", "known", "saved", "vectors")


class Options(msgspec.Struct):
    candidate: Any = None
    """A name or a path, or a module that is to run in this process."""
    command: tuple[str, ...] = ()
    python: str | None = None
    answers: Path | None = None
    vectors: Path | None = None
    only: tuple[str, ...] = ()
    cases: int | None = None
    seed: int = 0
    timeout: Annotated[float, msgspec.Meta(gt=0, le=1e6)] = DEFAULT_TIMEOUT
    strict: bool = False
    known: Path | None = None
    update_known: bool = False
    saved: Path | None = None
    json: Path | None = None
    junit: Path | None = None
    html: Path | None = None
    folder: str | None = None
    """Where the candidate is started."""

    @property
    def settings(self) -> Settings:
        return Settings(self.only, self.cases, self.seed, self.strict)

    @property
    def launch(self) -> Launch:
        name = self.candidate
        if not isinstance(name, str | None):
            name = getattr(name, "__name__", "candidate")
        return Launch(name, self.command, self.python, self.folder)


def read_options(given: Mapping[str, Any], root: Path | None = None) -> Options:
    """What is None is not given. Paths are taken from `root`, by default the working folder."""
    own = _fields({k: v for k, v in given.items() if v is not None}, root, "")
    project, defaults = _project_defaults(root)
    named, usual = (_candidate_in(*each) for each in ((own, root), (defaults, project)))
    if named and usual and named != usual:
        # One library's known failures say nothing of another's.
        defaults = {k: v for k, v in defaults.items() if k not in _OF_ONE_CANDIDATE}
    elif named:
        defaults = {k: v for k, v in defaults.items() if k not in _NAMING}
    folder = root if named or not usual else project
    options = _options(defaults | own, "")
    options.folder = str(folder) if folder and folder != Path() else None
    if options.update_known and not options.known:
        raise CannotCheck("--update-known needs --known FILE")
    if options.answers and (options.candidate or options.command):
        raise CannotCheck("--answers takes the place of a candidate: name only one of them")
    if options.vectors and not options.answers:
        raise CannotCheck("--vectors is only for --answers")
    started = (each for each in (options.candidate, *options.command) if isinstance(each, str))
    inputs = [Path(options.folder or "", each) for each in started if "." in each]
    inputs += [Path(project or "", "pyproject.toml")]
    require_apart(
        [options.json, options.junit, options.html], [options.known, options.answers, *inputs]
    )
    return options


def nearest_pyproject(start: Path) -> Path | None:
    files = (folder / "pyproject.toml" for folder in (start, *start.parents))
    return next(filter(Path.is_file, files), None)


def _project_defaults(root: Path | None) -> tuple[Path | None, dict[str, Any]]:
    """From the nearest pyproject.toml, and the folder that it is in."""
    if not (file := nearest_pyproject(root or Path.cwd())):
        return None, {}
    tools = load_toml(file).get("tool")
    table = tools.get("logitcheck", {}) if isinstance(tools, dict) else {}
    where = f"[tool.logitcheck] in {file}: "
    if not isinstance(table, dict) or {"update-known", "update_known"} & table.keys():
        raise CannotCheck(f"{where}it must be a table, and cannot make --update-known a default")
    folder = Path() if root is None and file.parent == Path.cwd() else file.parent
    fields = _fields(table, folder, where)
    _options(fields, where)
    return folder, fields


def _fields(raw: Mapping[str, Any], folder: Path | None, where: str) -> dict[str, Any]:
    names, fields = set(Options.__struct_fields__) - {"folder"}, {}
    for key, value in raw.items():
        if (name := key.lower().replace("-", "_")) not in names:
            raise CannotCheck(f"{where}{key} is no option.{suggestion(key, names)}")
        if isinstance(value, os.PathLike):
            value = os.fspath(value)
        if isinstance(value, str) and name in _PATHS:
            value = Path(folder or "", value)
        elif isinstance(value, str) and name == "only":
            value = [value]
        elif isinstance(value, str) and name == "command":
            value = shlex.split(value)
        elif isinstance(value, list | tuple):
            value = [os.fspath(each) if isinstance(each, os.PathLike) else each for each in value]
        fields[name] = value
    return fields


def _options(fields: Mapping[str, Any], where: str) -> Options:
    try:
        return msgspec.convert(fields, Options)
    except msgspec.ValidationError as error:
        raise CannotCheck(f"{where}an option is not valid: {error}") from None


def _candidate_in(fields: Mapping[str, Any], folder: Path | None) -> object:
    """Equal for two ways of naming one candidate."""
    named = next((fields[name] for name in _NAMING if fields.get(name)), None)
    if isinstance(named, str) and named.endswith(".py"):
        return Path(folder or "", named).resolve()
    return named.resolve() if isinstance(named, Path) else getattr(named, "__name__", named)
