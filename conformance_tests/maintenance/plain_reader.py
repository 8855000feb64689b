"""Reads vectors as a test in another language would: from the JSON alone, with no logitcheck."""

import math


def flat(value) -> tuple[list[int], list]:
    """The shape, and the entries row after row."""
    if not isinstance(value, list):
        return [], [value]
    parts = list(map(flat, value))
    inner = parts[0][0] if parts and all(shape == parts[0][0] for shape, _ in parts) else []
    return [len(value), *inner], [entry for _, entries in parts for entry in entries]


def meets(vector: dict, reply: dict, level: str = "must") -> bool:
    if "refuse" in vector or "result" not in reply:
        return "refuse" in vector and "error" in reply
    expected = vector["expected"]
    answer = reply if "result" in expected else reply["result"]
    return all(
        _within(field, answer[name], level) if name in answer else field.get("optional", False)
        for name, field in expected.items()
    )


def _within(field: dict, value, level: str) -> bool:
    shape, entries = flat(value)
    if shape != field["shape"] or len(entries) != len(field["value"]):
        return False
    if "exact" in field:
        return list(map(str, entries)) == field["exact"]
    if any(map(math.isnan, entries)):
        return field.get("may_be_nan", False)
    limits = field.get(level, field["must"])
    return all(
        (low is None or low <= entry) and (high is None or entry <= high)
        for low, entry, high in zip(limits["low"], entries, limits["high"], strict=True)
    )
