"""`logitcheck prove`: what counts as a proof, and that the proofs are about our code."""

import sys

import numpy as np
import pytest
import sympy
import z3

from logitcheck.proofs import PROOFS, Proof, all_sizes
from logitcheck.proofs.proof import equal
from logitcheck_reference.structure import contrasts, likelihood

X = sympy.Symbol("x")


def test_every_identity_is_proved_with_its_scope(cli):
    done = cli("prove")
    assert done.returncode == 0
    assert f"{len(PROOFS)} of {len(PROOFS)} proved" in done.stdout
    assert done.stdout.count("Scope:") == done.stdout.count("False twin rejected") == len(PROOFS)


def test_an_unknown_proof_gets_a_suggestion(cli):
    done = cli("prove", "kroneker")
    assert (done.returncode, "Did you mean kronecker" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("claim", "twin", "outcome"),
    [
        (True, False, "proved"),
        (True, True, "twin not rejected"),
        (True, None, "twin not rejected"),
        (None, False, "undecided"),
        (False, False, "refuted"),
    ],
)
def test_a_proof_needs_its_claim_to_hold_and_its_twin_to_fail(claim, twin, outcome):
    proof = Proof("", "", "", "", True, lambda as_twin: twin if as_twin else claim)
    assert proof.check() == outcome


def test_a_solver_that_does_not_know_proves_nothing(monkeypatch):
    monkeypatch.setattr(z3.Solver, "check", lambda _: z3.unknown)
    assert PROOFS["p-transposed"].check() == "undecided"


def test_without_z3_its_proofs_are_not_claimed(monkeypatch):
    monkeypatch.setitem(sys.modules, "z3", None)
    assert PROOFS["p-transposed"].check() == "needs z3"


def test_a_difference_that_cannot_be_reduced_is_not_called_zero():
    assert equal((X + 1) ** 2, X**2 + 2 * X + 1) is True
    assert equal(X**2, X) is False
    assert equal([X], [X, X]) is False
    assert equal(sympy.sin(X) ** 2 + sympy.cos(X) ** 2, 1) is None


@pytest.mark.parametrize(
    ("name", "module", "function", "spoil"),
    [
        ("positions-by-logit", all_sizes, "row_position", lambda position: 2 * position),
        ("score-and-information", likelihood, "information", np.triu),
        ("probabilities", contrasts, "pair_contrast", np.negative),
        ("block-form", contrasts, "moments", lambda found: (found[0], 2 * found[1])),
    ],
)
def test_a_bug_in_the_reference_breaks_its_proof(monkeypatch, name, module, function, spoil):
    right = getattr(module, function)
    monkeypatch.setattr(module, function, lambda *args: spoil(right(*args)))
    assert PROOFS[name].check() == "refuted"
