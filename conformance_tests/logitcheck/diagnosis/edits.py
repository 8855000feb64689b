"""Ways to make a case smaller. Each gives changed arguments, boldest first, valid or not."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from string import ascii_uppercase

import numpy as np

from logitcheck_reference.structure.layout import spans

from ..cases.axes import ARGUMENT_AXES, PER_LOGIT, logit_names, widths
from ..cases.case import Args

Edit = Callable[[Args], Iterator[Args]]
_LABEL_ROLES = {
    "categories": ("baseline", "new_baseline", "a", "b"),
    "levels": ("reference", "values"),
}


def _subsets(size: int) -> Iterator[list[int]]:
    """Positions to keep: one alone, then all but a half, a quarter, and so on."""
    if size > 2:
        yield from ([at] for at in dict.fromkeys([0, size - 1]))
    step = size // 2
    while step:
        for start in reversed(range(0, size, step)):
            yield [at for at in range(size) if not start <= at < start + step]
        # Where size itself is what matters, long lists would use up the calls one by one.
        step = step // 2 if size // step < 16 else 0


def fewer_rows(args: Args) -> Iterator[Args]:
    if "n" in args:
        yield from ({"n": size} for size in _smaller(args["n"]))
        yield from ({"logits": size} for size in _smaller(args["logits"]))
    if "values" in args:
        for kept in _subsets(len(args["values"])):
            yield {"values": [args["values"][at] for at in kept]}
    names = [name for name in args if ARGUMENT_AXES.get(name, "?")[0] == "observation"]
    if names:
        first = args[names[0]]
        for kept in _subsets(len(first[0] if names[0] in PER_LOGIT else first)):
            yield {
                name: [z[kept] for z in args[name]] if name in PER_LOGIT else args[name][kept]
                for name in names
            }


def _smaller(size: int) -> list[int]:
    return [each for each in dict.fromkeys([1, 2, 3, size // 2, size - 1]) if 0 < each < size]


def fewer_logits(args: Args) -> Iterator[Args]:
    if not _has_logits(args):
        return
    sizes, names = widths(args), logit_names(args)
    if len(sizes) != len(names):
        # Coefficients with no known logits: any two categories will do.
        yield {
            "categories": [
                name for name in args["categories"] if name in (args["baseline"], names[0])
            ]
        }
        return
    for kept in _subsets(len(sizes)):
        changes = _keep_columns(args, {j: range(sizes[j]) for j in kept})
        if "categories" in args:
            dropped = set(names) - {names[j] for j in kept}
            left = [at for at, name in enumerate(args["categories"]) if name not in dropped]
            changes["categories"] = [args["categories"][at] for at in left]
            if "counts" in args:
                changes["counts"] = args["counts"][:, left]
        yield changes


def fewer_columns(args: Args) -> Iterator[Args]:
    if not _has_logits(args):
        return
    whole = {j: range(size) for j, size in enumerate(widths(args))}
    for kept in _subsets(max(widths(args))):
        yield _keep_columns(
            args, {j: [k for k in kept if k in own] or [0] for j, own in whole.items()}
        )
    for j, own in whole.items():
        yield from (_keep_columns(args, whole | {j: kept}) for kept in _subsets(len(own)))


def _has_logits(args: Args) -> bool:
    return "coefficients" in args or any(name in args for name in PER_LOGIT)


def _keep_columns(args: Args, columns: Mapping[int, Sequence[int]]) -> Args:
    """Keep these logits, and of each these columns."""
    starts = [span.start for span in spans(widths(args))]
    flat = [starts[j] + k for j, kept in columns.items() for k in kept]
    changes: Args = {}
    for name, axes in ARGUMENT_AXES.items():
        if name in args and name in PER_LOGIT:
            changes[name] = [
                _take(args[name][j], axes, "column", kept) for j, kept in columns.items()
            ]
        elif name in args and "coefficient" in axes:
            changes[name] = _take(args[name], axes, "coefficient", flat)
    if "parameters" in args:
        changes["parameters"] = [
            [args["parameters"][j][k] for k in kept] for j, kept in columns.items()
        ]
    return changes


def _take(array: object, axes: Sequence[str], axis: str, kept: Sequence[int]) -> object:
    for dimension in (at for at, each in enumerate(axes) if each == axis):
        array = np.take(np.asarray(array), kept, axis=dimension)
    return array


def smaller_designs(args: Args) -> Iterator[Args]:
    """Two designs must keep one span, so they are cut together, and made square."""
    if "source" not in args:
        return
    source, target = args["source"], args["target"]
    for kept in _subsets(source.shape[1]):
        yield {"source": source[:, kept], "target": target[:, kept]}
        square = np.ix_(kept, kept)
        yield {"source": source[square], "target": target[square]}


def fewer_levels(args: Args) -> Iterator[Args]:
    for kept in _subsets(len(args.get("levels", ()))):
        levels = [args["levels"][at] for at in kept]
        values = [value if value in levels else levels[-1] for value in args["values"]]
        reference = args["reference"] if args["reference"] in (None, *levels) else levels[0]
        yield {"levels": levels, "values": values, "reference": reference}


def plainer_labels(args: Args) -> Iterator[Args]:
    """A, B, C in order; or, if order is what matters, letters that sort as the labels do."""
    for name, roles in _LABEL_ROLES.items():
        for ordered in (args[name], sorted(args[name])) if name in args else ():
            plain = dict(zip(ordered, _letters(len(ordered)), strict=True))
            if set(plain) != set(plain.values()) or ordered is args[name]:
                yield {
                    role: [plain[each] for each in value]
                    if isinstance(value, list)
                    else plain.get(value)
                    for role in (name, *roles)
                    if (value := args.get(role)) is not None
                }
    if "parameters" in args:
        names = list(dict.fromkeys(name for row in args["parameters"] for name in row))
        for ordered in names, sorted(names):
            plain = dict(zip(ordered, _letters(len(ordered)), strict=True))
            yield {"parameters": [[plain[name] for name in row] for row in args["parameters"]]}


def _letters(count: int) -> list[str]:
    return [ascii_uppercase[at % 26].rjust(1 + at // 26, "Z") for at in range(count)]


STRUCTURAL: list[Edit] = [fewer_logits, fewer_rows, fewer_columns, smaller_designs, fewer_levels]
