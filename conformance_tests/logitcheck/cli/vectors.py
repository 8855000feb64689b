"""`logitcheck vectors`."""

from pathlib import Path
from typing import Annotated, Any, get_args, get_type_hints

import msgspec
import typer

from ..errors import CannotCheck
from ..protocol.messages import Arithmetic, Conventions, Hello
from ..running.settings import Settings
from .options import Cases, Only, Seed


def _declared(choices: Any) -> Any:
    return typer.Option(metavar="|".join(get_args(choices)), help="As a candidate declares it.")


_CONVENTIONS = get_type_hints(Conventions)


def vectors(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(metavar="[FOLDER]")] = Path("vectors"),
    frozen: Annotated[
        bool, typer.Option("--frozen", help="Copy the specification's small, fixed set.")
    ] = False,
    only: Only = None,
    cases: Cases = None,
    seed: Seed = None,
    arithmetic: Annotated[str | None, _declared(Arithmetic)] = None,
    baseline: Annotated[str | None, _declared(_CONVENTIONS["baseline"])] = None,
    rows: Annotated[str | None, _declared(_CONVENTIONS["rows"])] = None,
    blocks: Annotated[str | None, _declared(_CONVENTIONS["blocks"])] = None,
    coefficients: Annotated[str | None, _declared(_CONVENTIONS["coefficients"])] = None,
) -> None:
    """Write the requests, right answers and tolerances as files, for a test in any language."""
    from ..vectors import files

    given = {k: v for k, v in context.params.items() if v not in (None, (), [])}
    if frozen:
        if given.keys() - {"folder", "frozen"}:
            raise CannotCheck("--frozen is a fixed set, and takes no other options")
        manifest = files.load_manifest(files.FROZEN)
        found = {
            name: files.load_vectors(files.FROZEN, name, files.Vector)
            for name in manifest.operations
        }
    else:
        from ..vectors.making import make_vectors

        declared = {"operations": [], "arithmetic": arithmetic or "float64", "conventions": given}
        try:
            hello = msgspec.convert(declared, Hello)
        except msgspec.ValidationError as error:
            raise CannotCheck(f"an option is not valid: {error}") from None
        manifest, found = make_vectors(hello, Settings(tuple(only or ()), cases, seed or 0))
    files.write_vectors(folder, manifest, found)
    print(
        f"Wrote {sum(map(len, found.values())):,} vectors to {folder}. To have replies judged, "
        f"answer each line of {folder / files.REQUESTS}, then run:\n"
        f"  logitcheck run --answers REPLIES --vectors {folder}"
    )
