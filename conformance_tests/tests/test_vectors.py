"""Vectors as files, the frozen set, and the judging of replies made elsewhere."""

import json
import shutil
from functools import cache
from types import SimpleNamespace

import jsonschema
import pytest

import logitcheck
from candidates import blind, right_conventions, right_routes
from logitcheck.adapters import reference
from logitcheck.checks import Identity
from logitcheck.faults import FAULTS
from logitcheck.faults.mutants import mutant
from logitcheck.operations import CHECKS, OPERATIONS
from logitcheck.protocol.host import Host
from logitcheck.specification import SPEC, examples
from logitcheck.vectors.files import FROZEN
from maintenance.plain_reader import meets


@cache
def vectors(operation, folder=FROZEN):
    return json.loads((folder / f"{operation}.json").read_text("utf-8"))["vectors"]


def answer(host, operation, vector):
    return json.loads(host.respond(json.dumps({"op": operation} | vector).encode()))


def replies(module, folder=FROZEN):
    host = Host(module, "library")
    requests = map(json.loads, (folder / "requests.jsonl").read_text().splitlines())
    offered = (each for each in requests if each["op"] in ("hello", *host.functions))
    return [json.loads(host.respond(json.dumps(each).encode())) for each in offered]


@pytest.fixture
def judge(tmp_path):
    def invoke(lines, folder=FROZEN, **options):
        text = "\n".join(each if isinstance(each, str) else json.dumps(each) for each in lines)
        (tmp_path / "replies.jsonl").write_text(text, "utf-8")
        return logitcheck.run(answers=tmp_path / "replies.jsonl", vectors=folder, **options)

    return invoke


def verdicts(report, operation=None):
    return {r.requirement: r.verdict for r in report.results if operation in (None, r.operation)}


def test_the_frozen_files_meet_their_schemas():
    for file in FROZEN.glob("*.json"):
        name = "vectors-manifest" if file.stem == "manifest" else "vectors"
        schema = json.loads((SPEC / "schemas" / f"{name}.json").read_text())
        jsonschema.validate(json.loads(file.read_text("utf-8")), schema)


def test_the_frozen_set_covers_every_example_and_every_requirement_but_the_identities(judge):
    report = judge(replies(reference))
    identities = {check.name for check in CHECKS if isinstance(check, Identity)}
    assert {name for name, verdict in verdicts(report).items() if verdict != "pass"} == identities
    worked = [
        vector
        for name in OPERATIONS
        for vector in vectors(name)
        if vector["requirements"] == [f"{name}.examples"] and "alternative_to" not in vector
    ]
    assert len(worked) == sum(len(each.cases) for each in examples().values())


@pytest.mark.parametrize("name", ["reference", "dense", "loops"])
def test_a_plain_reader_passes_a_right_library(name):
    host = Host(right_routes().get(name, lambda: reference)(), name)
    for operation in host.functions:
        for vector in vectors(operation):
            if vector["level"] == "MUST" or name == "reference":
                level = "should" if name == "reference" else "must"
                assert meets(vector, answer(host, operation, vector), level), vector["id"]


@pytest.mark.parametrize("name", [name for name, fault in FAULTS.items() if fault.forms])
def test_the_frozen_set_alone_catches_every_form_of_a_fault(name):
    for form in FAULTS[name].forms:
        host = Host(mutant(form), name)
        aimed = [each for each in vectors(form.operation) if name in each.get("catches", ())]
        assert not all(meets(each, answer(host, form.operation, each)) for each in aimed), form


def test_the_frozen_set_catches_state_kept_between_calls(judge):
    assert not judge(replies(blind("reuses_uncleared_design_buffer"))).conforms


@pytest.mark.parametrize("name", ["dropped-covariance", "softmax-overflow", "coefficient-order"])
def test_recorded_answers_are_diagnosed(judge, name):
    report = judge(replies(mutant(FAULTS[name].forms[0])))
    assert (report.exit_status, report.problems[0].diagnosis) == (1, name)


@pytest.mark.parametrize(
    ("module", "options"),
    [
        (
            right_conventions()["first,observation,shared,predictor"],
            "--baseline first --rows observation --blocks shared --coefficients predictor",
        ),
        (right_routes()["rational"], "--arithmetic exact"),
        (right_routes()["single"], "--arithmetic float32"),
    ],
    ids=["conventions", "exact", "float32"],
)
def test_vectors_are_made_for_a_declaration(cli, judge, tmp_path, module, options):
    assert cli("vectors", "out", "--cases", 6, "--seed", 5, *options.split()).returncode == 0
    lines = replies(module(), tmp_path / "out")
    report = judge(lines, tmp_path / "out")
    assert (report.conforms, report.seed, report.cases > 300) == (True, 5, True)
    by_id = {line["id"]: line for line in lines}
    for operation in ("design", "recode", "rebase", "contrast"):
        valid = [each for each in vectors(operation, tmp_path / "out") if "expected" in each]
        assert all(meets(each, by_id[each["id"]]) for each in valid)
    with pytest.raises(logitcheck.CannotCheck, match=options.split()[0]):
        judge(lines[:1])


def test_no_reply_may_be_missing_or_wrong_unseen(judge):
    hello, *lines = replies(SimpleNamespace(permutation=reference.permutation))
    assert judge([hello, *reversed(lines), "", ""]).conforms
    for at, line in enumerate(lines):
        others = [hello, *lines[:at], *lines[at + 1 :]]
        report = judge(others)
        assert (report.exit_status, "have no reply" in report.notes[0]) == (2, True)
        assert verdicts(report)[vectors("permutation")[at]["requirements"][0]] == "untested"
        assert judge([*others, line | {"result": [[2]]}]).exit_status == 1


def test_without_a_hello_every_selected_request_needs_a_reply(judge):
    _, *lines = replies(SimpleNamespace(permutation=reference.permutation))
    assert [judge(lines).exit_status, judge([]).exit_status] == [2, 2]
    assert judge(lines, only="permutation").conforms


def test_one_form_of_a_fit_is_enough(judge):
    def fit(**args):
        if args.pop("form") != "counts":
            raise NotImplementedError
        return reference.fit(**args)

    found = verdicts(judge(replies(SimpleNamespace(fit=fit))))
    assert (found["fit.examples"], found["fit.rows"]) == ("pass", "untested")


def test_refusing_everything_passes_no_refusal(judge):
    report = judge(replies(SimpleNamespace(design=lambda: 1 / 0)))
    assert "pass" not in verdicts(report).values()


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ({"id": 1, "result": 0}, "answer nothing in"),
        ({"id": 0, "result": 0}, "line 2, answers the id 0 a second time"),
        ("starting up", "line 2, has a line that is not JSON"),
    ],
)
def test_a_mismatched_file_is_not_judged(judge, extra, cause):
    with pytest.raises(logitcheck.CannotCheck, match=cause):
        judge([*replies(SimpleNamespace()), extra])


def test_a_damaged_vector_is_an_error_and_no_accusation(judge, tmp_path):
    folder = shutil.copytree(FROZEN, tmp_path / "edited")
    file = folder / "design.json"
    file.write_text(file.read_text("utf-8").replace('"blocks"', '"blokcs"', 1), "utf-8")
    with pytest.raises(logitcheck.CannotCheck, match="damaged"):
        judge(replies(SimpleNamespace(design=reference.design)), folder)


def test_vectors_replace_only_vectors(cli, tmp_path):
    assert cli("vectors", "--frozen").returncode == 0
    for file in FROZEN.iterdir():
        assert (tmp_path / "vectors" / file.name).read_bytes() == file.read_bytes()
    assert cli("vectors", "--only", "permutation").returncode == 0
    assert len(list((tmp_path / "vectors").iterdir())) == 3
    done = cli("vectors", ".")
    assert (done.returncode, "holds other files" in done.stderr) == (2, True)
