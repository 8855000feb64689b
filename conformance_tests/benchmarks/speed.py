"""Every speed target, as a ratio to a baseline in the same run, on one core.

`python conformance_tests/benchmarks/speed.py [WORD]` runs those whose name has the word.
"""

import os

for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
    os.environ[variable] = "1"
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks import data_files, exact_algebra, fits, floats, routes, whole_run

if __name__ == "__main__":
    word = "".join(sys.argv[1:])
    print(f"{'':52}{'baseline':>11}{'ours':>11}{'ratio':>8}{'target':>8}")
    missed = False
    for module in (whole_run, routes, exact_algebra, floats, fits, data_files):
        for name, measure in module.BENCHMARKS.items():
            if word.lower() in name.lower():
                result = measure()
                ratio = result.baseline / result.ours
                missed |= ratio < result.target
                times = f"{result.baseline * 1e3:9.2f}ms{result.ours * 1e3:9.2f}ms"
                print(
                    f"{name:52}{times}{ratio:7.1f}×{result.target:7g}×  {result.remark}", flush=True
                )
    sys.exit("A target was missed." if missed else None)
