"""Serves a Python module over the protocol: `python host.py file|bundled|module TARGET`.

This file runs in the candidate's interpreter, so it stands alone and suits Python 3.7.
"""

from __future__ import annotations

import importlib
import importlib.util
import inspect
import json
import os
import sys
import traceback
from fractions import Fraction
from typing import Any

OPERATIONS = [
    "coding",
    "design",
    "constrained_design",
    "permutation",
    "predictors",
    "probabilities",
    "reparameterization",
    "recode",
    "rebase",
    "contrast",
    "wald",
    "log_odds",
    "log_odds_ratio",
    "information",
    "fit",
]
ARRAYS = ("coefficients", "covariance", "contrast", "source", "target")
LISTS_OF_ARRAYS = ("blocks", "point", "versus", "matrices")
COUNTS = ("totals", "counts")


class Host:
    def __init__(self, module: Any, name: str) -> None:
        functions = {op: getattr(module, op, None) for op in OPERATIONS}
        self.functions: dict[str, Any] = {op: f for op, f in functions.items() if callable(f)}
        # Declared, so that the report shows them as unknown.
        absent = {op.replace("_", "") for op in OPERATIONS if op not in self.functions}
        misspelt = [
            each
            for each in dir(module)
            if each[0] != "_" and each.lower().replace("_", "") in absent
            if inspect.isfunction(getattr(module, each))
        ]
        self.about = {"protocol": 1, "name": name, "operations": [*self.functions, *misspelt]}
        self.about.update(getattr(module, "ABOUT", {}))
        self.parameters = {op: _named(function) for op, function in self.functions.items()}
        self.arithmetic = self.about.get("arithmetic", "float64")

    def respond(self, line: bytes) -> bytes:
        request = json.loads(line)
        reply = self._answer(request["op"], request["args"])
        return _encode(dict(reply, id=request["id"]))

    def _answer(self, op: str, args: dict[str, Any]) -> dict[str, Any]:
        if op == "hello":
            return {"result": self.about}
        if op not in self.functions:
            return {"error": f"the module has no function {op}"}
        named = self.parameters[op]
        given = {k: self._native(k, v) for k, v in args.items() if named is None or k in named}
        before = {name: _fingerprint(value) for name, value in given.items()}
        try:
            reply = {"result": self.functions[op](**given)}
        except NotImplementedError as error:
            return {"unsupported": str(error)}
        except Exception as error:
            return {"error": _describe(error)}
        changed = [name for name, value in given.items() if _fingerprint(value) != before[name]]
        return dict(reply, changed=changed) if changed else reply

    def _native(self, name: str, value: Any) -> Any:
        if self.arithmetic == "exact":
            return _fractions(value) if name in (*ARRAYS, *LISTS_OF_ARRAYS, "level") else value
        if name not in (*ARRAYS, *LISTS_OF_ARRAYS, *COUNTS):
            return value
        import numpy

        if name in LISTS_OF_ARRAYS:
            return [numpy.array(each, dtype=str(self.arithmetic)) for each in value]
        return numpy.array(value, dtype=int if name in COUNTS else str(self.arithmetic))


def _named(function: Any) -> set[str] | None:
    """The arguments that a function takes, or None if it takes any."""
    parameters = inspect.signature(function).parameters.values()
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        return None
    return {parameter.name for parameter in parameters}


def _fractions(value: Any) -> Any:
    return list(map(_fractions, value)) if isinstance(value, list) else Fraction(value)


def _fingerprint(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_fingerprint, value))
    return (value.shape, value.tobytes()) if hasattr(value, "tobytes") else value


def _describe(error: BaseException) -> str:
    frame, line = list(traceback.walk_tb(error.__traceback__))[-1]
    return f"{type(error).__name__}: {error} ({os.path.basename(frame.f_code.co_filename)}:{line})"


def _plain(value: Any) -> Any:
    """What JSON lacks: sparse arrays, data frames, arrays, and other libraries' numbers."""
    for method in ("toarray", "to_numpy"):
        if hasattr(value, method):
            return getattr(value, method)()
    if hasattr(value, "dtype") and value.dtype == "longdouble":
        return value.astype(float)
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "denominator"):
        return str(value)
    return float(value)


def _encode(reply: dict[str, Any]) -> bytes:
    try:
        return json.dumps(reply, default=_plain).encode() + b"\n"
    except (TypeError, ValueError, RecursionError) as error:
        # Sent as a result, so that it can never be taken for a refusal.
        return _encode({"id": reply["id"], "result": f"something that is not JSON: {error}"})


def load(kind: str, target: str) -> Host:
    if kind == "module":
        sys.path.insert(0, os.getcwd())
        return Host(importlib.import_module(target), target)
    if kind == "file":
        sys.path.insert(0, os.path.dirname(os.path.abspath(target)))
    spec: Any = importlib.util.spec_from_file_location("logitcheck_candidate", target)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return Host(module, os.path.splitext(os.path.basename(target))[0])


def main() -> None:
    # The protocol keeps the real streams, so that a stray print() or input() cannot touch them.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    sys.path[:] = [path for path in sys.path if path != os.path.dirname(os.path.realpath(__file__))]
    try:
        host = load(*sys.argv[1:3])
        if host.arithmetic != "exact":
            importlib.import_module("numpy")
    except ModuleNotFoundError as error:
        requests.readline()
        replies.write(_encode({"id": 0, "error": _describe(error), "missing": error.name}))
        replies.flush()
        return
    for line in requests:
        replies.write(host.respond(line))
        replies.flush()


if __name__ == "__main__":
    main()
