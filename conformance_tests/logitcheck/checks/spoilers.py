"""Ways to make a valid input invalid, which several operations share."""

from collections.abc import Callable

import numpy as np

from logitcheck_reference.structure import Array

from ..cases.axes import PER_LOGIT
from ..cases.case import Args, Spoiler


def grown(array: Array, entry: int = 1) -> Array:
    """One more entry at the end of a vector or of a square matrix's diagonal."""
    larger = np.zeros([size + 1 for size in array.shape], array.dtype)
    larger[(slice(-1),) * array.ndim] = array
    larger[(-1,) * array.ndim] = entry
    return larger


def resized(*names: str) -> list[Spoiler]:
    """The arguments are too long, too short, or one entry, which broadcasting would stretch."""
    subject = " and ".join(f"`{name}`" for name in names)

    def cut(stop: int, least: int) -> Callable[[Args], Args | None]:
        def apply(args: Args) -> Args | None:
            if len(args[names[0]]) < least:
                return None
            return {name: args[name][(slice(stop),) * args[name].ndim] for name in names}

        return apply

    def widened(args: Args) -> Args | None:
        """Still a whole matrix of coefficients, so it reaches a library that takes one."""
        lists = [args[name] for name in PER_LOGIT if name in args]
        if not lists:
            return None
        changed = {name: args[name] for name in names}
        for _ in lists[0]:
            changed = {name: grown(array) for name, array in changed.items()}
        return changed

    return [
        Spoiler(f"an entry too many for each logit in {subject}", widened),
        Spoiler(
            f"one entry too many in {subject}", lambda args: {n: grown(args[n]) for n in names}
        ),
        Spoiler(f"a 0 too many in {subject}", lambda args: {n: grown(args[n], 0) for n in names}),
        Spoiler(f"one entry too few in {subject}", cut(-1, least=2)),
        Spoiler(f"a single entry in {subject}, where several are needed", cut(1, least=2)),
    ]


def _one_block(at: int, change: Callable[[Array], Array]) -> Callable[[Args], Args | None]:
    def apply(args: Args) -> Args | None:
        blocks = list(args["blocks"])
        if len(blocks) < max(2, at + 2) or len(blocks[0]) < 2:
            return None
        blocks[at] = change(blocks[at])
        return {"blocks": blocks}

    return apply


def _row_moved(args: Args) -> Args | None:
    first, *others = args["blocks"]
    if not others or len(first) < 2:
        return None
    return {"blocks": [first[:-1], *others[:-1], np.vstack([others[-1], others[-1][:1]])]}


UNEQUAL_ROWS = [
    Spoiler("the last block has a row too few", _one_block(-1, lambda z: z[:-1])),
    Spoiler("the last block has a row too many", _one_block(-1, lambda z: np.vstack([z, z[:1]]))),
    Spoiler("the last block has 1 row, and the others more", _one_block(-1, lambda z: z[:1])),
    Spoiler("the first block has 1 row, and the others more", _one_block(0, lambda z: z[:1])),
    Spoiler("the second block has a row too few", _one_block(1, lambda z: z[:-1])),
    Spoiler("the first block has a row too few, and the last a row too many", _row_moved),
]


def wrongly_split(name: str) -> Spoiler:
    """The total length is right, so only a check of each logit shows it."""

    def apply(args: Args) -> Args | None:
        first, *others = args[name]
        if not others or len(first) < 2:
            return None
        last = [*others[-1], first[-1]]
        return {
            name: [first[:-1], *others[:-1], last if isinstance(first, list) else np.array(last)]
        }

    return Spoiler(f"in `{name}`, an entry has moved from the first logit to the last", apply)


def miscounted(name: str) -> list[Spoiler]:
    """The list `name` and the coefficients agree with each other, but not with the categories."""

    def one_more(args: Args) -> Args:
        return {"categories": [*args["categories"], "one more"]}

    def one_fewer(args: Args) -> Args | None:
        named = [args.get(role) for role in ("baseline", "a", "b")]
        spare = [category for category in args["categories"] if category not in named]
        if not spare or len(args["categories"]) < 3:
            return None
        return {"categories": [each for each in args["categories"] if each != spare[-1]]}

    hidden_by = ("blocks", "baseline") if name == "blocks" else ("blocks",)
    return [
        Spoiler(f"`{name}` has too few logits for the categories", one_more, hidden_by),
        Spoiler(f"`{name}` has too many logits for the categories", one_fewer, hidden_by),
    ]


# Each is what a lenient lookup would take for a known label.
_STRANGERS: dict[str, Callable[[str], str]] = {
    "": lambda _: "unheard of",
    " (only its letter case differs from one)": str.swapcase,
    " (it is the start of one)": lambda label: label[:-1] or label,
    " (it is one with a space added)": lambda label: f"{label} ",
    " (it is empty)": lambda _: "",
    " (it could pass for a position)": lambda _: "1",
}


def unknown(among: str, *names: str) -> list[Spoiler]:
    """Each label in `names` is one that is not in the list `among`. In a list, one label is."""

    def replacing(stranger: Callable[[str], str], end: int) -> Callable[[Args], Args | None]:
        def apply(args: Args) -> Args | None:
            old: str | list[str] | None = args[names[0]]
            if old is None:
                return None
            labels = [old] if isinstance(old, str) else list(old)
            labels[end] = stranger(labels[end])
            if labels[end] in args[among]:
                return None
            return dict.fromkeys(names, labels[end] if isinstance(old, str) else labels)

        return apply

    subject = " and ".join(f"`{name}`" for name in names)
    strangers = list(_STRANGERS.items())[: None if len(names) == 1 else 1]
    return [
        Spoiler(
            f"a label in {subject} is not among the {among}{how}",
            replacing(stranger, end=turn % 2 - 1),
        )
        for turn, (how, stranger) in enumerate(strangers)
    ]
