"""Measures what the suite catches, what it names, and whether it ever accuses a right candidate.

`python conformance_tests/benchmarks/power.py [catalogue] [blind] [right] [audit]`
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import argparse
import json
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from itertools import count, cycle, islice
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from candidates import CONFORMING, UNASKED, WRONG, blind, right_conventions, right_routes
from candidates.exports import MAKERS, audited
from logitcheck.cases.sampler import Sampler
from logitcheck.diagnosis.naming import predict
from logitcheck.faults import FAULTS
from logitcheck.faults.mutants import mutant
from logitcheck.operations import CHECKS
from logitcheck.protocol.host import Host
from logitcheck.protocol.in_process import in_process
from logitcheck.protocol.messages import Hello, request_line
from logitcheck.running.examination import Examination
from logitcheck.running.runner import report_on
from logitcheck.running.settings import Settings
from logitcheck.vectors.files import FROZEN
from maintenance.plain_reader import meets

SEEDS = range(10)
FORMS = {str(form): form for fault in FAULTS.values() for form in fault.forms}
RIGHT = right_routes() | right_conventions()
Make = Callable[[], object]


class Caught(Exception):
    pass


def is_caught(make: Make, settings: Settings) -> bool:
    """A run, cut short at its first failure."""

    def stop_at_a_failure(*_: object) -> None:
        if any(tally.failed and tally.verdict == "fail" for tally in examination.tallies.values()):
            raise Caught

    with in_process(make) as candidate, np.errstate(all="ignore"), suppress(Caught):
        examination = Examination(candidate, settings)
        examination.run(stop_at_a_failure)
        stop_at_a_failure()
        return False
    return True


def caught_by_frozen_vectors(make: Make, operation: str) -> bool:
    host = Host(make(), "candidate")
    for vector in json.loads((FROZEN / f"{operation}.json").read_bytes())["vectors"]:
        with np.errstate(all="ignore"):
            reply = json.loads(host.respond(request_line(1, operation, vector["args"])))
        if vector["level"] == "MUST" and not meets(vector, reply):
            return True
    return False


def seeds_caught(make: Make, operation: str) -> int:
    return sum(is_caught(make, Settings((operation,), seed=seed)) for seed in SEEDS)


def behaviour(name: str) -> int:
    """Forms that answer some hundreds of cases alike count as one implementation."""
    form = FORMS[name]
    answers = []
    for check in (each for each in CHECKS if each.operation.name == form.operation):
        for trial in check.trials(Sampler(0, check.name, Hello([])), min(check.size(150), 60)):
            for predicted in (predict(form, case) for _, case in trial.questions):
                fields = predicted.values() if isinstance(predicted, dict) else ()
                answers.append(
                    tuple(each.astype(np.float32).tobytes() for each in fields) or predicted
                )
    return hash(tuple(answers))


def measure_form(job: tuple[str, int]) -> dict[str, object]:
    name, seed = job
    form = FORMS[name]
    with in_process(lambda: mutant(form)) as candidate:
        report = report_on(Examination(candidate, Settings(seed=seed)))
    names = {result.diagnosis for result in report.results} - {None}
    with np.errstate(all="ignore"):
        fingerprint = behaviour(name)
    return {
        "name": name,
        "behaviour": fingerprint,
        "caught": seeds_caught(lambda: mutant(form), form.operation) == len(SEEDS),
        "by examples": is_caught(lambda: mutant(form), Settings(cases=0)),
        "by vectors": caught_by_frozen_vectors(lambda: mutant(form), form.operation),
        "named": names == {form.fault.id},
        "misnamed": bool(names - {form.fault.id}),
        "one problem": len(report.problems) == 1,
    }


def measure_blind(name: str) -> tuple[str, int, bool, bool]:
    caught = seeds_caught(lambda: blind(name), WRONG[name].operation)
    frozen = caught_by_frozen_vectors(lambda: blind(name), WRONG[name].operation)
    return name, caught, frozen, is_caught(lambda: blind(name), Settings(cases=0))


def measure_right(job: tuple[str, int]) -> tuple[str, int, list[str]]:
    name, seed = job
    with in_process(RIGHT[name]) as candidate, np.errstate(all="ignore"):
        examination = Examination(candidate, Settings(seed=seed))
        examination.run(lambda *_: None)
        arithmetic = candidate.hello.arithmetic
    failed = [k for k, tally in examination.tallies.items() if tally.verdict == "fail"]
    return arithmetic, examination.cases, [f"{name} at seed {seed}: {each}" for each in failed]


def catalogue(pool: ProcessPoolExecutor, _: int) -> Iterable[str]:
    measured = list(pool.map(measure_form, zip(FORMS, cycle(SEEDS))))
    distinct = list({each["behaviour"]: each for each in measured}.values())
    print(f"{len(FAULTS)} named faults, as {len(distinct)} distinct wrong implementations")
    for key, words in {
        "caught": f"caught at each of {len(SEEDS)} seeds",
        "by examples": "caught by the worked examples alone",
        "by vectors": "caught by the frozen vectors alone",
        "named": "named rightly",
        "misnamed": "named wrongly",
        "one problem": "reported as exactly one problem",
    }.items():
        print(f"  {sum(bool(each[key]) for each in distinct):4} {words}")
    for each in measured:
        if not each["named"]:
            print(f"       not named: {each['name']}")
    yield from (f"missed {each['name']}" for each in measured if not each["caught"])
    yield from (f"misnamed {each['name']}" for each in measured if each["misnamed"])


def written_blind(pool: ProcessPoolExecutor, _: int) -> Iterable[str]:
    measured = list(pool.map(measure_blind, sorted(WRONG.keys() - CONFORMING)))
    print(f"{len(measured)} wrong implementations written blind")
    print(f"  {sum(seeds == len(SEEDS) for _, seeds, *_ in measured):4} caught at each seed")
    print(f"  {sum(frozen for *_, frozen, _ in measured):4} caught by the frozen vectors alone")
    print(f"  {sum(examples for *_, examples in measured):4} caught by the worked examples alone")
    missed = [(name, n) for name, n, *_ in measured if n < len(SEEDS) and name not in UNASKED]
    yield from (f"{name}: caught at {n} seeds" for name, n in missed)


def right(pool: ProcessPoolExecutor, answers: int) -> Iterable[str]:
    """Three rounds of the routes to one of the conventions, each run at a seed of its own."""
    jobs = zip(cycle([*right_conventions(), *list(right_routes()) * 11]), count(100))
    judged: Counter[str] = Counter()
    accusations: list[str] = []
    runs = 0
    while judged.total() < answers:
        for arithmetic, cases, failed in pool.map(measure_right, islice(jobs, 9)):
            judged[arithmetic] += cases
            accusations += failed
            runs += 1
    print(
        f"{judged.total():,} answers of right implementations judged in {runs} runs: {dict(judged)}"
    )
    print(f"  {len(accusations):4} failed")
    return accusations


def exports(pool: ProcessPoolExecutor, _: int) -> Iterable[str]:
    jobs = [(name, *each) for name in MAKERS for each in enumerate((300, 600, 1000), 41)]
    cases = [each for found in pool.map(audited, *zip(*jobs, strict=True)) for each in found]
    for kind, is_wrong in ("right", False), ("wrong", True):
        statuses = Counter(each.status for each in cases if bool(each.fault) == is_wrong)
        print(f"{statuses.total()} exports of {kind} fits, by exit status: {dict(statuses)}")
    print(f"  {sum(each.said == each.fault != '' for each in cases):4} wrong ones named as listed")
    for each in cases:
        if each.said != each.fault:
            print(f"       {each.name} ({each.fault or 'right'}): {each.said or each.status}")
    yield from (f"accused {each.name}" for each in cases if each.status == 1 and not each.fault)
    yield from (f"missed {each.name}" for each in cases if each.status == 0 and each.fault)


PARTS = {"catalogue": catalogue, "blind": written_blind, "right": right, "audit": exports}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--answers", type=int, default=1_000_000)
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    with ProcessPoolExecutor(options.workers) as workers:
        flaws = [
            f for part in options.parts or PARTS for f in PARTS[part](workers, options.answers)
        ]
    sys.exit("\n".join(flaws) or None)
