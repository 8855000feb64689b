"""`audit`, on what real libraries export."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.linear_model import LogisticRegression

import logitcheck
from candidates.exports import MAKERS, audited
from logitcheck import CannotCheck, audit
from logitcheck.faults import FAULTS

FORMULA = "PID ~ selfLR + age + income"
R_PACKAGES = "for (name in c('jsonlite', 'nnet', 'VGAM', 'mgcv', 'brglm2')) find.package(name)"


@pytest.fixture(scope="module")
def anes():
    data = sm.datasets.anes96.load_pandas().data.astype({"PID": int})
    fit = sm.MNLogit.from_formula(FORMULA, data).fit(disp=0)
    return data, fit.params, fit.cov_params(), fit.bse


def faults(report):
    return [result.diagnosis for result in report.results if result.verdict == "fail"]


@pytest.mark.parametrize("language", MAKERS)
def test_right_exports_pass_and_wrong_ones_are_named(language):
    if language == "R" and (
        not shutil.which("Rscript") or subprocess.run(["Rscript", "-e", R_PACKAGES]).returncode
    ):
        pytest.skip("R with nnet, VGAM, mgcv and brglm2 is not installed")
    cases = audited(language, 2, 500)
    assert len(cases) > 60
    assert cases == [
        each._replace(status=int(bool(each.fault)), said=each.fault, other_readings=0)
        for each in cases
    ]


def test_every_fault_can_be_explained():
    sources = "".join(
        f.read_text("utf-8") for f in Path(logitcheck.__file__).parent.glob("auditing/*.py")
    )
    named = set(re.findall(r'"([a-z]+(?:-[a-z]+)+)"', sources))
    assert len(named) > 20
    assert named <= FAULTS.keys()
    page = (Path(__file__).parents[2] / "docs/audit.md").read_text("utf-8")
    assert [name for name in named if f"`{name}`" not in page] == []


@pytest.mark.parametrize(("shift", "status"), [(0.004, 0), (0.006, 1), (-0.006, 1)])
def test_the_bounds_are_those_of_the_specification(anes, shift, status):
    data, b, v, errors = anes
    moved, spread = b.copy(), v.copy()
    moved.iloc[2, 3] += shift * errors.iloc[2, 3]
    spread.iloc[1, 6] += shift * errors.iloc[1, 0] * errors.iloc[2, 1]
    assert audit(data, FORMULA, moved, v).exit_status == status
    assert audit(data, FORMULA, b, spread).exit_status == status


def test_rounding_excuses_half_a_unit_and_no_more(anes):
    data, b, *_ = anes
    rounded = b.round(3)
    assert audit(data, FORMULA, rounded).conforms
    rounded.loc["age", 1] += 0.002
    result = audit(data, FORMULA, rounded.round(3)).results[0]
    assert (result.verdict, result.failed, result.worst.label) == ("fail", 1, "2:age")


def test_what_was_not_checked_does_not_pass(anes):
    data, b, v, _ = anes
    assert [each.verdict for each in audit(data, FORMULA, b).results] == ["pass", "untested"]
    coarse = audit(data, FORMULA, b, v.round(1))
    assert (coarse.exit_status, coarse.results[1].verdict) == (2, "untested")
    assert audit(data, FORMULA, b.to_numpy()[[0, 2, 3, 1]]).exit_status == 2


def test_a_default_tolerance_is_a_warning(anes):
    data, b, v, errors = anes
    step = np.linalg.cholesky(v) @ np.random.default_rng(0).normal(size=b.size)
    step = step.reshape(b.shape, order="F")
    step /= np.abs(step / errors.to_numpy()).max()
    near = audit(data, FORMULA, b + 0.02 * step, v)
    assert (near.exit_status, near.results[0].verdict) == (0, "warn")
    assert audit(data, FORMULA, b + 0.02 * step, strict=True).exit_status == 1
    assert faults(audit(data, FORMULA, b + 0.05 * step)) == ["not-converged"]


def test_two_readings_are_both_shown():
    data = pd.DataFrame({"x": [0, 1], "A": [20, 70], "B": [30, 40], "C": [30, 40]})
    column = [np.log(3 / 2), np.log(8 / 21)]
    report = audit(data, "cbind(A, B, C) ~ x", pd.DataFrame({0: column, 1: column}, ["const", "x"]))
    readings = [each.logits for each in (report.reading, *report.other_readings)]
    assert readings == [{"0": "B", "1": "C"}, {"0": "C", "1": "B"}]


@pytest.mark.parametrize(
    "change",
    [
        lambda b: b.reset_index().iloc[:, ::-1].to_csv(index=False),
        lambda b: b.assign(remark="checked").to_csv(),
        lambda b: "Table 3\n\n" + b.rename(str.upper).to_csv(sep=";", decimal=",") + "Source: us",
        lambda b: b.to_string(float_format="{:.6f}".format),
    ],
)
def test_exports_as_people_save_them(anes, tmp_path, change):
    data, b, *_ = anes
    (tmp_path / "b.csv").write_text(change(b))
    assert audit(data, FORMULA, tmp_path / "b.csv").results[0].digits > 4


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda b: b.rename({"age": "exit(7)"}), r"the term 'exit\(7\)'"),
        (lambda b: b.rename({"age": "factor(age)20"}), r"write factor\(age\)"),
        (lambda b: b.rename({"age": "income"}), "'income' twice"),
        (lambda b: b.rename(columns={2: "Green"}), "the logit 'Green'"),
        (lambda b: b.iloc[:, :4], "4 logits .* 7 categories"),
        (lambda b: b.iloc[1:], "no intercepts"),
        (lambda b: b.astype(object).mask(b == b.iloc[1, 2], "#REF!"), "'#REF!'.*selfLR, 2"),
        (np.exp, "exponentiated"),
    ],
)
def test_what_cannot_be_read_is_not_judged(anes, change, message):
    with pytest.raises(CannotCheck, match=message):
        audit(anes[0], FORMULA, change(anes[1]))


def test_a_covariance_is_read_by_both_of_its_labels(anes):
    data, b, v, _ = anes
    assert audit(data, FORMULA, b, v.iloc[::-1]).conforms
    with pytest.raises(CannotCheck, match="no value in row 1, column 2"):
        audit(data, FORMULA, b, v.mask(v == v.iloc[0, 1]))


def test_the_command_line(anes, cli, tmp_path):
    data, b, v, _ = anes
    data.to_csv(tmp_path / "d.csv")
    b.to_csv(tmp_path / "b.csv")
    (v * np.eye(len(v))).to_csv(tmp_path / "v.csv")
    asked = "audit", "d.csv", "--formula", FORMULA, "--coefficients", "b.csv"
    done = cli(*asked)
    assert (done.returncode, "the covariance went unchecked" in done.stdout) == (0, True)
    done = cli(*asked, "--covariance", "v.csv", "--json", "audit.json")
    report = json.loads((tmp_path / "audit.json").read_text())
    assert (done.returncode, report["format"], report["status"]) == (1, 1, "does not conform")
    assert [each["diagnosis"] for each in report["results"]] == [None, "variances-only"]
    done = cli(*asked, "--covariance", "b.csv")
    assert (done.returncode, "a covariance is square" in done.stderr) == (2, True)
    before = (tmp_path / "b.csv").read_bytes()
    assert cli(*asked, "--json", "b.csv").returncode == 2
    assert (tmp_path / "b.csv").read_bytes() == before


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("method", "steps"), [("bfgs", 2), ("bfgs", 8), ("nm", 35), ("lbfgs", 15)])
def test_numbered_logits_far_from_the_maximum_keep_their_usual_order(anes, method, steps):
    data = anes[0].assign(PID=anes[0]["PID"].map("ABCDEFG".__getitem__))
    design = sm.add_constant(data[["selfLR", "age", "income"]])
    fit = sm.MNLogit(data["PID"], design).fit(method=method, maxiter=steps, disp=0)
    report = audit(data, FORMULA, fit.params, fit.cov_params())
    assert list(report.reading.logits.values()) == list("BCDEFG")
    assert faults(report) == ["not-converged", "not-converged"]


@pytest.mark.parametrize("lost", [20, 100])
def test_a_fit_to_fewer_rows_gets_no_wrong_name(anes, lost):
    data = anes[0]
    fit = sm.MNLogit.from_formula(FORMULA, data.sample(len(data) - lost, random_state=0)).fit(
        disp=0
    )
    assert faults(audit(data, FORMULA, fit.params, fit.cov_params())) == [None, None]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("steps", [2, 5, 10, 20])
def test_the_first_steps_of_an_optimizer_are_not_taken_for_a_ridge(anes, steps):
    data, terms = anes[0], ["selfLR", "age", "income"]
    fit = LogisticRegression(C=np.inf, max_iter=steps).fit(data[terms], data["PID"])
    table = pd.DataFrame(fit.coef_, fit.classes_, terms).assign(Intercept=fit.intercept_)
    assert faults(audit(data, FORMULA, table)) == ["not-converged"]


def test_a_lasso_whose_zeros_are_not_exact_is_named(anes):
    model = sm.MNLogit.from_formula(FORMULA, anes[0])
    fit = model.fit_regularized(alpha=8, trim_mode="off", disp=0)
    assert 0 < fit.params.abs().min(axis=None) < 1e-6
    assert faults(audit(anes[0], FORMULA, fit.params)) == ["hidden-penalty"]


@pytest.mark.parametrize("factor", [-1, 0, 10])
def test_one_bad_coefficient_does_not_hide_an_unusual_baseline(anes, factor):
    data = anes[0].assign(PID=anes[0]["PID"].map("ABCDEFG".__getitem__))
    design = sm.add_constant(data[["selfLR", "age", "income"]])
    response = pd.Series(pd.Categorical(data["PID"], list("DABCEFG")))
    table = sm.MNLogit(response, design).fit(disp=0).params.copy()
    table.iloc[1, 5] *= factor
    report = audit(data, FORMULA, table)
    assert (report.reading.baseline, report.results[0].failed, faults(report)) == ("D", 1, [None])
