import json
import re

import jsonschema
import numpy as np
import pytest
import sympy

from logitcheck.cases.case import Case, from_json
from logitcheck.checks.worked import stated_figures
from logitcheck.faults import FAULTS
from logitcheck.judging.precision import precision_of
from logitcheck.operations import CHECKS, OPERATIONS
from logitcheck.protocol import host
from logitcheck.specification import SPEC, examples, requirements
from logitcheck_reference import exact
from maintenance.regenerate import ROOT, generated

CHAPTERS = {
    file.name: file.read_text("utf-8") for file in SPEC.iterdir() if file.name.endswith(".md")
}


def test_every_requirement_has_a_check_and_every_check_a_requirement():
    checked = {name for check in CHECKS for name in check.requirements}
    # The protocol's requirements are checked on every case; test_misbehaviour breaks each.
    assert checked == {name for name in requirements() if not name.startswith("protocol.")}


def test_each_requirement_and_example_stands_in_the_chapters_once():
    text = "\n".join(CHAPTERS.values())
    listed = re.findall(r"`([a-z_]+\.[a-z-]+)`(?:<br>| \| (?:MUST|SHOULD))", text)
    assert sorted(listed) == sorted(requirements())
    assert sorted(re.findall(r"<!-- example: (\S+)", text)) == sorted(examples())


def test_generated_files_are_in_step():
    stale = [path.name for path, text in generated().items() if path.read_text("utf-8") != text]
    assert not stale, "run conformance_tests/maintenance/regenerate.py"


def test_links_and_ids_in_the_prose_lead_somewhere():
    pages = [ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("spec/*/*.md")]
    for page in pages:
        text = page.read_text("utf-8")
        prose = re.sub(r"```.*?```|\$[^$]*\$", "", text, flags=re.DOTALL)
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            path = page.parent / target if target else page
            assert path.exists(), f"{page.name}: {target}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
                slugs = [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
                assert anchor in slugs, f"{page.name}: {target}#{anchor}"
        for name in re.findall(rf"`((?:{'|'.join(OPERATIONS)})\.(?!py|toml|json)[a-z-]+)`", text):
            assert name in requirements(), f"{page.name}: {name}"


@pytest.mark.parametrize(
    "example",
    [case for each in examples().values() for case in each.cases],
    ids=lambda c: c.caption[:30],
)
def test_the_oracle_gives_the_stated_figures(example):
    operation = OPERATIONS[example.operation]
    expected = operation.expect(
        Case(operation.name, from_json(example.args)), precision_of("exact")
    )
    for name, figure in stated_figures(example, operation).items():
        if expected[name].exact is None:
            np.testing.assert_allclose(
                expected[name].value, figure.astype(float), rtol=1e-15, atol=1e-30
            )
        else:
            assert np.array_equal(expected[name].exact, figure)


def test_the_misprinted_matrix_is_wrong_as_the_chapter_says():
    args = examples()["sum-vs-treatment"].cases[0].args
    misprint = sympy.Matrix([[1, 0, 0], [-1, 1, 0], [-2, 0, -1]])
    assert sympy.Matrix(args["source"]) * misprint == sympy.Matrix(
        [[1, 0, 0], [0, 1, 0], [-1, 0, -1]]
    )
    assert misprint.det() == -1
    assert exact.determinant(exact.reparameterization(**args)) == 3


def test_ids_are_slugs_and_never_shared():
    assert all(re.fullmatch(r"[a-z_]+\.[a-z]+(-[a-z]+)*", name) for name in requirements())
    assert all(re.fullmatch(r"[a-z]+(-[a-z]+)*", name) for name in FAULTS)
    assert not FAULTS.keys() & OPERATIONS.keys()


def test_the_host_knows_every_operation():
    assert list(OPERATIONS) == host.OPERATIONS


def test_stored_files_meet_their_schemas(cli_run, tmp_path):
    (tmp_path / "wrong.py").write_text("def permutation(n, logits): return [[1]]")
    report = cli_run("wrong.py").report
    (saved,) = (tmp_path / ".logitcheck").glob("*.json")
    for name, document in {"report": report, "saved-case": json.loads(saved.read_text())}.items():
        schema = json.loads((SPEC / "schemas" / f"{name}.json").read_text())
        jsonschema.validate(document, schema)
        assert document["format"] == 1
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(document | {"format": "one"}, schema)
