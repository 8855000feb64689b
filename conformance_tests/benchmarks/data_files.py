"""`logitcheck pairs` from a file to its table, as a whole process."""

import io
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from .fits import simulated
from .timing import Comparison

POINT = ",".join(f"x{k}=0.5" for k in range(9))
SCRIPT = """
import sys
from itertools import combinations
import numpy as np, pandas as pd, statsmodels.api as sm
data = pd.read_csv(sys.argv[1])
fit = sm.MNLogit(data.y, sm.add_constant(data.drop(columns="y"))).fit(disp=0)
logits = np.eye(5)[:, 1:]
contrasts = [np.kron(logits[a] - logits[b], [1] + [0.5] * 9) for a, b in combinations(range(5), 2)]
test = fit.t_test(np.array(contrasts))
print(pd.DataFrame({"estimate": test.effect, "se": test.sd}).to_csv())
"""


def written(folder: str, n: int) -> Path:
    x, y = simulated(n, 5, 10)
    path = Path(folder, f"{n}.csv")
    pd.DataFrame(x[:, 1:]).add_prefix("x").assign(y=y).to_csv(
        path, index=False, float_format="%.6f"
    )
    return path


def process(folder: str, *arguments: object) -> tuple[float, str]:
    """Its time and output. Bytecode is cached for both sides, as it is once installed."""
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}
    start = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    output = subprocess.check_output(command, env=environment, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start, output.decode()


def pairs(path: Path) -> list[object]:
    return ["pairs", path, "--formula", "y ~ .", "--at", POINT]


def against_a_script() -> Comparison:
    with tempfile.TemporaryDirectory() as folder:
        path = written(folder, 10**5)
        commands = ["-c", SCRIPT, path], ["-m", "logitcheck", *pairs(path)]
        rounds = [[process(folder, *command) for command in commands] for _ in range(6)]
        _, table = process(folder, *commands[1], "--format", "csv")
    expected, actual = (pd.read_csv(io.StringIO(text)) for text in (rounds[0][0][1], table))
    np.testing.assert_allclose(
        actual[["estimate", "se"]][:10], expected[["estimate", "se"]], atol=1e-9
    )
    return Comparison(
        *(min(seconds for seconds, _ in each) for each in zip(*rounds, strict=True)), 2
    )


# The peak is read in the process itself: a child's recorded peak can be its parent's.
MEASURED = """
import atexit, pathlib, re
from logitcheck.cli import main
status = pathlib.Path("/proc/self/status")
atexit.register(lambda: print(re.search(r"VmHWM:\\s*(\\d+)", status.read_text())[1]))
main()
"""


def a_million_rows() -> Comparison:
    """Against four times the time for a quarter of the rows, each less that of starting up."""
    with tempfile.TemporaryDirectory() as folder:
        (start, _), (quarter, _), (whole, output) = (
            min(process(folder, "-c", MEASURED, *pairs(path)) for _ in range(3))
            for path in (written(folder, n) for n in (1000, 250_000, 10**6))
        )
    peak = int(output.split()[-1]) * 1024
    assert peak < 10**9, f"the peak memory was {peak / 1e6:.0f} MB"
    return Comparison(4 * (quarter - start), whole - start, 0.8, f"peak {peak / 1e6:.0f} MB")


BENCHMARKS = {
    "From file to pairs; n=10⁵, K=5, q=10": against_a_script,
    "From file to pairs; n=10⁶, against linear time": a_million_rows,
}
