"""Known failures, saved cases, project defaults, repeatability and JUnit."""

import json
import tomllib
from hashlib import sha256
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest

import logitcheck
from logitcheck.adapters import reference
from logitcheck.cases.shapes import drawn_shapes

RIGHT = "from logitcheck.adapters.reference import permutation\n"
TRANSPOSED = (
    "from logitcheck.adapters import reference\n"
    "def permutation(n, logits): return reference.permutation(n, logits).T\n"
)


def library(change=lambda p: p, log=None):
    def permutation(n, logits):
        if log is not None:
            log.append((n, logits))
        return change(reference.permutation(n, logits))

    return SimpleNamespace(permutation=permutation, contrast=reference.contrast)


def identity(p):
    return np.eye(len(p))


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ".cache"))
    return lambda candidate, **options: logitcheck.run(candidate, **{"cases": 40} | options)


@pytest.fixture
def known(run, tmp_path):
    path = tmp_path / "known.toml"
    assert run(library(np.transpose), known=path, update_known=True).conforms
    return path


def verdicts(report):
    return {each.requirement: each.verdict for each in report.results}


def test_a_listed_failure_is_known(run, known):
    failed = {k for k, v in verdicts(run(library(np.transpose))).items() if v == "fail"}
    report = run(library(np.transpose), known=known)
    assert {k for k, v in verdicts(report).items() if v == "known"} == failed != set()
    assert (report.exit_status, [each.verdict for each in report.problems]) == (0, ["known"])
    assert "Known failures" in str(report)


def test_a_known_failure_is_not_shrunk(run):
    calls = []

    def design(blocks, rows):
        calls[-1] += 1
        return -reference.design(blocks, rows)

    for _ in range(2):
        calls.append(0)
        run(SimpleNamespace(design=design), known="k.toml", update_known=True)
    assert calls[1] < calls[0]


def test_a_new_failure_is_not_hidden_by_a_known_one(run, known):
    candidate = library(np.transpose)
    candidate.contrast = lambda **args: -reference.contrast(**args)
    report = run(candidate, known=known)
    assert report.status == "does not conform"
    assert {k.split(".")[0] for k, v in verdicts(report).items() if v == "fail"} == {"contrast"}


@pytest.mark.parametrize("other", [identity, lambda p: p * 7 + 3], ids=["named", "unnamed"])
def test_a_listed_failure_with_another_cause_fails(run, known, other):
    report = run(library(other), known=known)
    assert (report.exit_status, verdicts(report)["permutation.examples"]) == (1, "fail")
    assert "but now fails as" in report.outdated["permutation.examples"]
    assert run(library(other), known=known, update_known=True).conforms
    assert not run(library(np.transpose), known=known).conforms


def test_a_known_refusal_excuses_no_wrong_answer(run):
    options = {"known": "k.toml", "only": "permutation"}
    assert run(library(lambda p: p if len(p) < 9 else 1 / 0), update_known=True, **options).conforms
    report = run(library(lambda p: p if len(p) < 9 else p * 7 + 3), **options)
    assert (
        report.outdated["permutation.value"]
        == "is listed as refusal, but now fails as wrong-answer"
    )


def test_other_cases_that_miss_a_known_failure_do_not_make_it_fixed(run, tmp_path):
    rare = library(lambda p: p * (len(p) != 23))
    options = {"known": "k.toml", "only": "permutation.value", "update_known": True}
    run(rare, cases=140, seed=2, **options)
    before = (tmp_path / "k.toml").read_text()
    assert run(rare, cases=2, only="permutation.value").conforms
    assert verdicts(run(rare, cases=2, **options)) == {"permutation.value": "known"}
    assert (tmp_path / "k.toml").read_text() == before
    assert "removed permutation.value" in run(library(), cases=2, **options).notes[0]


def test_only_our_own_reason_follows_a_changed_diagnosis(run, known):
    known.write_text(known.read_text().replace('reason = "', 'reason = "Mine. ', 1))
    run(library(identity), known=known, update_known=True)
    mine, *others = (each["reason"] for each in tomllib.loads(known.read_text())["known"].values())
    assert mine.startswith("Mine. ")
    assert mine.removeprefix("Mine. ") != others[0]


@pytest.mark.parametrize("output", ["a.py", "./known.toml", "j.xml"])
def test_no_output_replaces_an_input_or_another_output(run, known, tmp_path, output):
    (tmp_path / "a.py").write_text(RIGHT)
    with pytest.raises(logitcheck.CannotCheck, match="named twice"):
        run("a.py", known=known, json=output, junit="j.xml")


def test_a_misspelt_operation_is_pointed_out(run):
    candidate = library()
    candidate.logOdds = reference.log_odds
    assert "Did you mean log_odds" in str(run(candidate))


def test_a_listed_failure_that_passes_exits_1_without_an_accusation(run, known):
    report = run(library(), known=known)
    assert (report.exit_status, report.status) == (1, "known failures outdated")
    assert "permutation.examples now passes" in str(report)


@pytest.mark.parametrize("options", [{"only": "contrast"}, {"only": "design"}])
def test_an_entry_outside_the_selection_is_left_alone(run, known, options):
    before = known.read_text()
    assert not run(library(), known=known, update_known=True, **options).outdated
    assert known.read_text() == before


def test_an_entry_that_is_no_longer_tested_is_left_alone(run, known):
    before = known.read_text()
    report = run(SimpleNamespace(contrast=reference.contrast), known=known, update_known=True)
    assert (verdicts(report)["permutation.examples"], known.read_text()) == ("untested", before)


@pytest.mark.parametrize(
    "entries",
    [
        '[known]\n# mine\n"permutation.examples" = "why"  # beside\n"contrast.cycle" = "old"\n',
        '[known]\n# mine\npermutation.examples = "why"  # beside\ncontrast.cycle = "old"\n',
        '# mine\n[known."permutation.examples"]\nreason = "why"  # beside\n'
        '[known."contrast.cycle"]\nreason = "old"\n',
        '\ufeff[known]\r\n# mine\r\n\r\n"permutation.examples" = { reason = "why" }  # beside\r\n',
    ],
    ids=["strings", "unquoted", "tables", "windows"],
)
def test_an_update_keeps_comments_and_reasons(run, tmp_path, entries):
    path = tmp_path / "k.toml"
    path.write_bytes(entries.encode())
    report = run(library(np.transpose), known=path, update_known=True)
    text = path.read_text("utf-8")
    assert ("# mine" in text, "# beside" in text, "old" in text) == (True, True, False)
    assert "permutation.examples: why" in str(report)
    assert run(library(np.transpose), known=path).conforms


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[known]\n"permutation.exmples" = "x"', "Did you mean permutation.examples"),
        ('[known]\npermutation = "x"', "which is no requirement"),
        ('[known]\n"permutation.examples" = { diagnosis = "x" }', "needs a reason"),
        ('[known]\n"permutation.examples" = " "', "needs a reason"),
        ('"permutation.examples" = "x"', "outside the table"),
        ("format = 2", "newer logitcheck"),
        ("[known", "not valid TOML"),
        (None, "cannot read"),
    ],
)
def test_a_bad_list_is_an_error_and_is_never_rewritten(run, tmp_path, content, cause):
    path = tmp_path / "k.toml"
    if content:
        path.write_text(content)
    with pytest.raises(logitcheck.CannotCheck, match=cause):
        run(library(), known=path, update_known=bool(content))
    assert not content or path.read_text() == content


def test_a_missed_should_is_listed_only_when_strict(run, tmp_path):
    def contrast(categories, baseline, point, a, b):
        result = reference.contrast(categories, baseline, point, a, b)
        categories.clear()
        return result

    for strict, listed in (False, []), (True, ["protocol.arguments"]):
        options = {"known": "k.toml", "update_known": True, "strict": strict}
        assert run(SimpleNamespace(contrast=contrast), **options).conforms
        assert list(tomllib.loads((tmp_path / "k.toml").read_text())["known"]) == listed
    assert run(library(), known="k.toml").outdated == {"protocol.arguments": "now passes"}


def test_saved_cases_are_asked_first_and_catch_what_no_other_case_does(run, tmp_path):
    def rare(p):
        return p * (len(p) != 1)

    run(library(rare), saved="kept")
    (file,) = (tmp_path / "kept").iterdir()
    saved = json.loads(file.read_text())
    saved["question"]["args"] = {"n": 13, "logits": 7}
    file.write_text(json.dumps(saved))
    log = []
    candidate = library(lambda p: p * (len(p) != 91), log)
    assert run(candidate).conforms
    log.clear()
    assert not run(candidate, saved="kept").conforms
    assert log[0] == (13, 7)
    other = run(SimpleNamespace(contrast=reference.contrast), saved="kept")
    assert (other.conforms, "was not asked" in other.notes[0]) == (True, True)


def test_a_saved_case_keeps_the_requests_that_set_it_up(run, tmp_path):
    (tmp_path / "cache.py").write_text(
        "from logitcheck.adapters import reference\nseen = {}\n"
        "def permutation(n, logits):\n"
        "    return seen.setdefault(n * logits, reference.permutation(n, logits))\n"
    )
    assert run("cache.py", saved="kept").problems[0].diagnosis == "state-between-calls"
    only = {"cases": 0, "only": "permutation.value"}
    assert run("cache.py", **only).status == "could not be checked"
    assert run("cache.py", saved="kept", **only).problems[0].diagnosis == "state-between-calls"


def test_a_selection_asks_the_same_cases_whatever_lies_in_the_folder(run, cli, tmp_path):
    logs = [], []
    whole = run(library(log=logs[0]))
    (tmp_path / "a.py").write_text(TRANSPOSED)
    cli("run", "a.py", "--cases", 10)
    assert list((tmp_path / ".logitcheck").iterdir())
    part = run(library(log=logs[1]), only="permutation")
    assert logs[0] == logs[1]
    assert part.results == [each for each in whole.results if each.operation == "permutation"]


def test_the_report_is_the_same_in_every_process(cli, tmp_path):
    (tmp_path / "a.py").write_text(TRANSPOSED)
    for name in "12":
        cli("run", "a.py", "--json", name, env={"PYTHONHASHSEED": name})
    assert (tmp_path / "1").read_text() == (tmp_path / "2").read_text()


def test_no_version_of_hypothesis_changes_the_shapes():
    """If our own strategies are changed on purpose, so is this digest."""
    assert sha256(repr(drawn_shapes(0)).encode()).hexdigest()[:12] == "3843701ae6ab"


def test_defaults_come_from_the_nearest_pyproject(cli, cli_run, tmp_path, monkeypatch):
    (tmp_path / "a.py").write_text(TRANSPOSED)
    (tmp_path / "b.py").write_text(RIGHT)
    (tmp_path / "pyproject.toml").write_text(
        '[tool.logitcheck]\ncandidate = "a.py"\nknown = "k.toml"\ncases = 20\nseed = 3\n'
        "strict = true\n"
    )
    assert cli("run", "--update-known").returncode == 0
    report = cli_run("./a.py", "--seed", 4, "--no-strict").report
    assert (report["seed"], report["cases_per_check"], report["strict"]) == (4, 20, False)
    assert report["status"] == "conforms"
    # The list belongs to a.py.
    assert cli_run("b.py").report["status"] == "conforms"
    (tmp_path / "deep").mkdir()
    monkeypatch.chdir(tmp_path / "deep")
    assert "known" in verdicts(logitcheck.run()).values()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("sed = 1", "Did you mean seed"),
        ('cases = "x"', "cases"),
        ("update-known = true", "default"),
    ],
)
def test_a_bad_default_names_its_file(cli, tmp_path, line, cause):
    (tmp_path / "pyproject.toml").write_text(f"[tool.logitcheck]\n{line}\n")
    done = cli("run", "reference")
    assert (done.returncode, cause in done.stderr, "pyproject" in done.stderr) == (2, True, True)


def test_junit_has_a_case_for_each_requirement_and_passes_only_what_passed(run, known, tmp_path):
    def contrast():
        raise ValueError("<b> & \x00\x1b ]]> \ud800")

    candidate = library(np.transpose)
    candidate.contrast = contrast
    report = run(candidate, known=known, junit="j.xml")
    (suite,) = ElementTree.parse(tmp_path / "j.xml").getroot()
    tags = {"pass": [], "fail": ["failure"], "known": ["skipped"], "untested": ["skipped"]}
    assert {case.get("name"): [each.tag for each in case] for case in suite} == {
        name: tags[verdict] for name, verdict in verdicts(report).items()
    }
    assert int(suite.get("failures")) == len(suite.findall("*/failure")) > 0
    assert "<b> &" in suite.find("*/failure").text


def test_junit_shows_an_outdated_list_and_a_run_that_checked_nothing(run, known, tmp_path):
    for candidate, tag in (library(), "failure"), (SimpleNamespace(), "error"):
        run(candidate, known=known, junit="j.xml")
        assert ElementTree.parse(tmp_path / "j.xml").findall(f".//{tag}")
