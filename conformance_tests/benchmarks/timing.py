"""How the benchmarks time things."""

import time
from collections.abc import Callable
from typing import NamedTuple


class Comparison(NamedTuple):
    baseline: float
    ours: float
    """Both in seconds."""
    target: float
    remark: str = ""


def timed(work: Callable[[], object], repeats: int = 3, before: Callable[[], object] = tuple):
    """The best time, and the result."""
    times = []
    for _ in range(repeats):
        before()
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result
