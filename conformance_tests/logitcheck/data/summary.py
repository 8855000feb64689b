"""How the data were read. Every output carries this, so that a misreading shows."""

from msgspec import Struct

from .names import listed
from .study import Study


class DataSummary(Struct):
    formula: str
    categories: list[str]
    factors: dict[str, list[str]]
    """The predictors that were read as labels, with their levels."""
    rows: int
    """How many were used."""
    observations: float
    dropped: int
    missing: dict[str, int]
    """How many rows lack a value, for each column."""
    notes: list[str]


def summary(study: Study) -> DataSummary:
    factors = {each.name: each.levels for each in study.variables.values() if each.levels}
    return DataSummary(
        study.said.formula,
        study.categories,
        factors,
        rows=len(study.counts),
        observations=float(study.counts.sum()),
        dropped=len(study.frame) - len(study.counts),
        missing={str(name): int(rows) for name, rows in study.frame.isna().sum().items() if rows},
        notes=study.doubts(),
    )


def warnings(data: DataSummary) -> list[str]:
    where = ", ".join(f"{rows} in {name}" for name, rows in data.missing.items())
    rows = "1 row was" if data.dropped == 1 else f"{data.dropped} rows were"
    return [f"{rows} left out for missing values ({where})."] * bool(data.dropped) + data.notes


def described(data: DataSummary) -> list[str]:
    weighted = f", {data.observations:.10g} observations" * (data.observations != data.rows)
    return [
        f"{data.formula}; {data.rows} rows{weighted}",
        f"Categories: {', '.join(data.categories)}",
        *(f"Levels of {name}: {listed(levels)}" for name, levels in data.factors.items()),
        *warnings(data),
    ]
