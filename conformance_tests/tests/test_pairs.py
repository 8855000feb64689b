"""`pairs`, against closed forms and against statsmodels."""

import csv
import io
import json
import subprocess
import sys
from itertools import combinations
from math import log, sqrt
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import patsy
import pytest
import statsmodels.api as sm

from logitcheck import CannotCheck, pairs

TABLE = pd.DataFrame({"x": [0, 1], "A": [2, 7], "B": [3, 4], "C": [5, 1]})
WEIGHTED = TABLE.melt("x", var_name="y", value_name="n")
PAIRS = [*combinations(range(7), 2), *((a, b) for a in range(7) for b in range(a))]
AT = {"age": 45, "selfLR": 4, "income": 16, "group": "mid"}


@pytest.fixture(scope="module")
def anes():
    data = sm.datasets.anes96.load_pandas().data.astype({"PID": int})
    return data.assign(group=np.array(["lo", "mid", "hi"])[data.educ.astype(int) // 3])


def by_statsmodels(data, terms, at, versus=None, level=0.95):
    x = patsy.dmatrix(terms, data)
    fit = sm.MNLogit(data.PID, np.asarray(x)).fit(disp=0, tol=1e-13)
    here, *there = (
        np.asarray(patsy.dmatrix(x.design_info, pd.DataFrame([each])))[0]
        for each in filter(None, [at, versus])
    )
    logits = np.eye(7)[:, 1:]
    rows = [np.kron(logits[a] - logits[b], here - sum(there)) for a, b in PAIRS]
    test = fit.t_test(np.array(rows))
    return np.column_stack([test.effect, test.sd, test.conf_int(1 - level)])


def numbers(frame):
    return frame[["estimate", "se", "lower", "upper"]].to_numpy()


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("age + selfLR * group", None),
        ("group / age", None),
        ("0 + group + age:group", None),
        ("(age + selfLR + group)^2", "(age + selfLR + group)**2"),
        (
            "log(age) + I(selfLR^2 + 1) + I(income > 10)",
            "np.log(age) + I(selfLR**2) + I(income > 10)",
        ),
        ("poly(age, 2) + scale(income)", "age + I(age**2) + income"),
        ("I((age - mean(age))^2) + bs(income, df=4)", "I(center(age)**2) + bs(income, df=4)"),
        ("relevel(factor(GROUP), ref='lo') + `age`", "group + age"),
        ("C(group, Sum) + factor(selfLR > 3)", "group + I(selfLR > 3)"),
    ],
)
def test_formulas(anes, ours, theirs):
    at = {name: value for name, value in AT.items() if name.lower() in ours.lower()}
    expected = by_statsmodels(anes, theirs or ours, at, level=0.9)
    found = pairs(anes, f"PID ~ {ours}", at, level=0.9)
    np.testing.assert_allclose(numbers(found), expected, rtol=0, atol=1e-9)
    np.testing.assert_allclose(found.exp_lower, np.exp(expected[:, 2]), rtol=1e-9)
    assert list(zip(found.a, found.b, strict=True)) == [(str(a), str(b)) for a, b in PAIRS]


@pytest.mark.parametrize(
    ("data", "formula", "weights"),
    [
        (TABLE, "cbind(A, B, C) ~ x", None),
        (TABLE.assign(n=[10, 12]), "cbind(A, B, n - A - B) ~ factor(x)", None),
        (WEIGHTED, "y ~ .", "n"),
        (WEIGHTED.loc[WEIGHTED.index.repeat(WEIGHTED.n)], "y ~ x", None),
    ],
)
def test_counts_weights_and_rows_are_one_table(data, formula, weights):
    b_c = pairs(data, formula, "x=1", "x=0", weights=weights).iloc[2]
    assert (b_c.estimate, b_c.se) == pytest.approx((log(20 / 3), sqrt(107 / 60)), abs=1e-12)


@pytest.mark.parametrize(
    "options",
    [
        {"baseline": 3},
        {"references": {"group": "mid"}},
        {"codings": {"group": "sum"}, "references": {"group": "hi"}},
        {"codings": {"group": "polynomial"}, "orders": {"group": ["lo", "mid", "hi"]}},
        {"codings": {"group": "difference"}},
    ],
)
def test_conventions_change_no_odds(anes, options):
    asked = anes, "PID ~ age * group", "age=30,group=hi"
    np.testing.assert_allclose(
        numbers(pairs(*asked, **options)), numbers(pairs(*asked)), atol=1e-10
    )


def test_versus_needs_only_what_does_not_cancel(anes):
    found = pairs(anes, "PID ~ age * group + selfLR", "age=50,group=lo", "age=40")
    at = {"age": 50, "group": "lo", "selfLR": 2}
    expected = by_statsmodels(anes, "age * group + selfLR", at, at | {"age": 40})
    np.testing.assert_allclose(numbers(found), expected, atol=1e-9)
    with pytest.raises(CannotCheck, match="depend on group:"):
        pairs(anes, "PID ~ age * group + selfLR", "age=50", "age=40")


def test_a_logit_with_its_own_formula():
    """With no slope for B, its odds against A are those of the two groups pooled."""
    found = pairs(TABLE, "cbind(A, B, C) ~ x", ["x=0", "x=1"], logits={"B": "1"}, only=[("B", "A")])
    np.testing.assert_allclose(numbers(found)[:, :2], [[log(7 / 9), sqrt(1 / 7 + 1 / 9)]] * 2)


def test_statistics_are_of_the_observations():
    found = pairs(WEIGHTED, "y ~ x", ["x=mean", "x=median", "x=min"], weights="n", only=["AB"])
    assert found.at_x.tolist() == pytest.approx([12 / 22, 1, 0])


def test_an_export_stands_in_for_the_fit(anes):
    fit = sm.MNLogit.from_formula("PID ~ age + group", anes).fit(disp=0)
    asked = anes, "PID ~ age + group", "age=30,group=lo"
    own, b, v = pairs(*asked), fit.params, fit.cov_params()
    found = pairs(*asked, coefficients=b, covariance=4 * v)
    np.testing.assert_allclose(numbers(found)[:, :2], numbers(own)[:, :2] * [1, 2], atol=1e-9)
    assert "covariance-estimator" in found.attrs["notes"][-1]
    named = b.set_axis(range(1, 7), axis=1)
    found = pairs(*asked, coefficients=3 * named, covariance=v)
    np.testing.assert_allclose(found.estimate, 3 * own.estimate, atol=1e-9)
    assert "did not pass" in found.attrs["notes"][-1]
    for wrong in [(3 * b, v), (b.stack(), v.to_numpy())]:
        with pytest.raises(CannotCheck, match="did not pass"):
            pairs(*asked, coefficients=wrong[0], covariance=wrong[1])


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("PID ~ age + group", {"at": "age=3"}, "depend on group"),
        ("PID ~ group", {"at": "group=top"}, "no level 'top'"),
        ("PID ~ factor(educ)", {"at": "educ=9"}, "no level '9'"),
        ("PID ~ age", {"at": "age=old"}, "age is numeric"),
        ("PID ~ age", {"at": "age=1,agee=2"}, "Did you mean 'age'"),
        ("PID ~ age", {"at": "age=1,age=2"}, "age twice"),
        ("PID ~ age", {"at": pd.DataFrame({"age": [1, None]})}, "no value for age in row 2"),
        ("PID ~ log(age)", {"at": "age=-1"}, r"log\(age\) has no finite value in point 1"),
        ("PID ~ log(popul)", {"at": "popul=1"}, r"log\(popul\) has no finite value in row 1"),
        ("PID ~ log(group)", {}, "'group' holds labels"),
        (
            "PID ~ age + I(2 * age)",
            {"at": "age=1"},
            r"I\(2 \* age\) is a linear combination of age",
        ),
        ("vote ~ I(vote0 * 2)", {"at": "vote0=1"}, r"separate the categories.*vote0"),
        ("PID ~ 1", {"weights": "logpopul"}, "negative, but 'logpopul' is -2.30259 in row 1"),
        ("PID ~ 1", {"weights": "group"}, "cannot hold weights"),
        ("PID ~ 1", {"level": 95}, "between 0 and 1"),
        ("PID ~ 1", {"baseline": 9}, "no category '9'"),
        ("PID ~ 1", {"logits": {0: "age"}}, "0 is the baseline"),
        ("PID ~ group", {"codings": {"group": "magic"}}, "unknown coding scheme"),
        ("PID ~ group", {"orders": {"group": ["lo", "hi"]}}, "once each of hi, lo, mid"),
        ("PID ~ s(age)", {}, r"cannot use s\(\)"),
        ("PID ~ __import__('os')", {}, "cannot use __import__"),
        ("PID ~ age +", {}, "cannot read the formula"),
        ("PID ~ (1 | group)", {}, "the operators are"),
        ("PID", {}, "must have the form"),
        ("PID + vote ~ age", {}, "must be a column"),
        ("PID ~ PID", {}, "both the response and a predictor"),
        ("PID ~ (.)^9", {}, "more terms than the limit"),
        ("PID ~ factor(age) * factor(income)", {}, "limit of 2000"),
        ("row ~ age", {}, "944 of them, past the limit"),
    ],
)
def test_refusals(anes, formula, options, message):
    with pytest.raises(CannotCheck, match=message):
        pairs(anes.assign(vote0=anes.vote, row=anes.index), formula, **options)


def test_every_format_keeps_labels_as_text(cli, tmp_path):
    names = ["<script>&", "=1+1", "a\x1b[31m"]
    data = WEIGHTED.replace(dict(zip("ABC", names, strict=True)))
    data.loc[6] = [None, names[0], 5]
    data.rename(columns={"x": "exit(3)"}).to_csv(tmp_path / "d.csv", index=False)
    (tmp_path / "points.csv").write_text("exit(3)\n1\n0.5\n")
    asked = "pairs", "d.csv", "--formula", "y ~ .", "--weights", "n", "--points", "points.csv"

    table = cli(*asked).stdout
    assert ("\x1b" in table, "a\\x1b[31m" in table) == (False, True)
    assert "1 row was left out for missing values (1 in exit(3))" in table

    done = cli(*asked, "--format", "csv")
    rows = list(csv.DictReader(io.StringIO(done.stdout)))
    assert (rows[0]["b"], float(rows[0]["estimate"])) == ("'=1+1", pytest.approx(log(7 / 4)))
    assert "left out" in done.stderr

    report = json.loads(cli(*asked, "--format", "json", "--baseline", "=1+1").stdout)
    assert (report["format"], report["baseline"], report["data"]["dropped"]) == (1, "=1+1", 1)
    assert report["points"][1] == {"at": {"exit(3)": 0.5}, "versus": None}
    assert (report["pairs"][1]["b"], report["pairs"][1]["exp_estimate"]) == (
        names[2],
        pytest.approx(7),
    )

    assert cli(*asked, "--output", "plot.svg").returncode == 0
    plot = ElementTree.parse(tmp_path / "plot.svg")
    assert "<script>& against =1+1" in [each.text for each in plot.findall(".//{*}text")]
    marks = [float(each.get("cx")) for each in plot.findall(".//{*}circle")]
    assert (
        np.corrcoef(marks, [float(rows[at]["estimate"]) for at in (0, 1, 2, 6, 7, 8)])[0, 1]
        > 0.99999
    )
    assert "<script" not in cli(*asked, "--format", "html").stdout

    assert "named twice" in cli(*asked, "--output", "d.csv").stderr
    done = cli(*asked, "--level", "2", "--output", "plot.svg")
    assert (done.returncode, len(ElementTree.parse(tmp_path / "plot.svg").findall(".//{*}g"))) == (
        2,
        6,
    )


@pytest.mark.parametrize(
    ("arguments", "unloaded"),
    [
        (["pairs", "--help"], {"pandas", "scipy", "sympy", "hypothesis"}),
        (["pairs", "d.csv", "--formula", "y ~ 1"], {"scipy.linalg", "sympy", "hypothesis"}),
        (
            ["audit", "d.csv", "--formula", "y ~ 1", "--coefficients", "b.csv"],
            {"sympy", "hypothesis"},
        ),
    ],
)
def test_what_is_not_needed_is_not_loaded(tmp_path, arguments, unloaded):
    (tmp_path / "d.csv").write_text("y\nA\nB\nB\n")
    (tmp_path / "b.csv").write_text(f"term,estimate\nintercept,{log(2)}\n")
    command = [sys.executable, "-X", "importtime", "-m", "logitcheck", *arguments]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert not unloaded & {line.split()[-1] for line in done.stderr.splitlines()}


def test_csv_keeps_a_label_as_it_is_but_for_control_characters(cli, tmp_path):
    joined = "می\u200cروم"
    (tmp_path / "d.csv").write_text(f"y,n\n{joined},3\n\x1b[2Jb,4\nc,5\n\u202ed,6\n")
    done = cli("pairs", "d.csv", "--formula", "y ~ 1", "--weights", "n", "--format", "csv")
    assert {row["a"] for row in csv.DictReader(io.StringIO(done.stdout))} == {
        joined,
        r"\x1b[2Jb",
        r"\u202ed",
        "c",
    }
