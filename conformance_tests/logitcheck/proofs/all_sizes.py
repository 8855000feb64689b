"""Claims about positions, decided by z3 for every n and K."""

from collections.abc import Callable
from functools import partial
from typing import Any

from logitcheck_reference.structure.layout import RowOrder, row_position

from .proof import register

_MILLISECONDS = 8000
Claim = Callable[[Any, bool], Any]


def _valid(claim: Claim, twin: bool) -> bool | None:
    import z3

    solver = z3.Solver()
    solver.set(timeout=_MILLISECONDS)
    solver.add(z3.Not(claim(z3, twin)))
    return {"unsat": True, "sat": False}.get(str(solver.check()))


def for_all(id: str, statement: str, twin: str, claim: Claim, through_code: bool = True) -> None:
    register(id, statement, twin, "all n and K (z3)", through_code, partial(_valid, claim))


def _two_entries(z3: Any) -> tuple[Any, ...]:
    n, logits, i, j, h, k = z3.Ints("n J i j h k")
    in_range = z3.And(
        *(z3.And(at >= 0, at < end) for at, end in ((i, n), (h, n), (j, logits), (k, logits)))
    )
    return n, logits, (i, j), (h, k), in_range


def _bijection(rows: RowOrder, z3: Any, twin: bool) -> Any:
    """One to one, and into a set of the same size."""
    n, logits, first, second, in_range = _two_entries(z3)
    sizes = (logits, n) if twin else (n, logits)
    here, there = (row_position(i, j, sizes[0], sizes[1], rows) for i, j in (first, second))
    same_entry = z3.And(first[0] == second[0], first[1] == second[1])
    return z3.Implies(
        in_range, z3.And(here >= 0, here < n * logits, z3.Implies(here == there, same_entry))
    )


def _rows_of_product(z3: Any, twin: bool) -> Any:
    """Only the 1 of (i, j) lies in its row of P, so P·D_block has there the row of (i, j)."""
    n, logits, (i, j), (h, k), in_range = _two_entries(z3)
    entry = z3.Function("row_of_D_block", z3.IntSort(), z3.RealSort())
    orders: tuple[RowOrder, RowOrder] = (
        ("logit", "observation") if twin else ("observation", "logit")
    )
    row, column = (row_position(h, k, n, logits, order) for order in orders)
    wanted = entry(row_position(i, j, n, logits, "logit"))
    in_its_row = z3.And(in_range, row == row_position(i, j, n, logits, "observation"))
    # The lemma that positions-by-observation proves.
    lemma = z3.Implies(
        z3.And(
            in_range,
            row_position(h, k, n, logits, "observation")
            == row_position(i, j, n, logits, "observation"),
        ),
        z3.And(h == i, k == j),
    )
    return z3.Implies(z3.And(lemma, in_its_row), entry(column) == wanted)


def _transpose(z3: Any, twin: bool) -> Any:
    n, logits, (i, j), _, in_range = _two_entries(z3)
    exchanged = (i, j, n, logits) if twin else (j, i, logits, n)
    return z3.Implies(
        in_range,
        z3.And(
            row_position(i, j, n, logits, "logit") == row_position(*exchanged, "observation"),
            row_position(i, j, n, logits, "observation") == row_position(*exchanged, "logit"),
        ),
    )


def _contrast(z3: Any) -> Callable[[Any, Any], Any]:
    """One entry of c_ab: that of any column in any block."""
    block, column, baseline = z3.Ints("block column baseline")
    z = z3.Function("z", z3.IntSort(), z3.IntSort(), z3.RealSort())

    def selector(category: Any) -> Any:
        return z3.If(z3.And(category == block, category != baseline), z(category, column), 0)

    return lambda a, b: selector(a) - selector(b)


def _antisymmetry(z3: Any, twin: bool) -> Any:
    c, (a, b) = _contrast(z3), z3.Ints("a b")
    return c(b, a) == (c(a, b) if twin else -c(a, b))


def _cycle(z3: Any, twin: bool) -> Any:
    c, (a, m, b) = _contrast(z3), z3.Ints("a m b")
    return c(a, m) + (c(b, m) if twin else c(m, b)) == c(a, b)


for_all(
    "positions-by-logit",
    "(j−1)n + i is a bijection onto 1, …, nJ",
    "n and J exchanged",
    partial(_bijection, "logit"),
)
for_all(
    "positions-by-observation",
    "(i−1)J + j is a bijection onto 1, …, nJ",
    "n and J exchanged",
    partial(_bijection, "observation"),
)
for_all(
    "p-moves-rows",
    "Row (i−1)J + j of P·D_block is row (j−1)n + i of D_block, given the bijection",
    "P′ for P",
    _rows_of_product,
)
for_all("p-transposed", "P(n, J)′ = P(J, n)", "P′ = P", _transpose)
for_all("antisymmetry-any-size", "c_ba = −c_ab", "c_ba = c_ab", _antisymmetry, through_code=False)
for_all("cycle-any-size", "c_am + c_mb = c_ab", "c_am + c_bm = c_ab", _cycle, through_code=False)
