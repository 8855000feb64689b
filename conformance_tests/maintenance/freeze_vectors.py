"""Chooses the specification's frozen vectors: `python .../freeze_vectors.py`.

Run it only when a test finds that the set misses a fault or a requirement.
"""

import json
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import msgspec

sys.path.insert(0, str(Path(__file__).parents[1]))

from logitcheck.faults import FAULTS, Form
from logitcheck.faults.mutants import mutant
from logitcheck.protocol.host import Host
from logitcheck.protocol.messages import Hello, request_line
from logitcheck.running.settings import Settings
from logitcheck.vectors.files import FROZEN, Vector, write_vectors
from logitcheck.vectors.making import make_vectors
from maintenance.plain_reader import meets

_EACH = 3
"""A diagnosis needs so many answers that show its fault."""
_LARGE = 6000
_SEQUEL = 12


def catching(form: Form, vectors: list[Vector], plain: dict[int, dict]) -> Iterator[Vector]:
    host = Host(mutant(form), "mutant")
    for vector in vectors:
        if vector.level == "MUST" and not vector.alternative_to:
            reply = json.loads(host.respond(request_line(1, form.operation, vector.args)))
            if not meets(plain[vector.id], reply):
                yield vector


def choose(operation: str, vectors: list[Vector]) -> list[Vector]:
    encoded = {vector.id: msgspec.json.encode(vector) for vector in vectors}
    plain = {number: json.loads(text) for number, text in encoded.items()}
    chosen: set[int] = set()
    for name in dict.fromkeys(name for vector in vectors for name in vector.requirements):
        own = [each.id for each in vectors if name in each.requirements and not each.alternative_to]
        if name.endswith((".examples", ".no-memory")):
            chosen.update(own[:_SEQUEL] if name.endswith(".no-memory") else own)
        else:
            # Of middling size: the very smallest have too many symmetries.
            own.sort(key=lambda number: len(encoded[number]))
            chosen.update(own[len(own) // 4 :][:_EACH])
    for fault in FAULTS.values():
        for form in (form for form in fault.forms if form.operation == operation):
            order = sorted(vectors, key=lambda v: (v.id not in chosen, len(encoded[v.id])))
            for at, vector in enumerate(islice(catching(form, order, plain), _EACH)):
                if at == 0 or vector.id in chosen or len(encoded[vector.id]) < _LARGE:
                    chosen.add(vector.id)
                    vector.catches = sorted({*vector.catches, fault.id})
    return [vector for vector in vectors if (vector.alternative_to or vector.id) in chosen]


if __name__ == "__main__":
    manifest, found = make_vectors(Hello([]), Settings())
    write_vectors(FROZEN, manifest, {name: choose(name, each) for name, each in found.items()})
