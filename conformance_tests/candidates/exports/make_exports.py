"""Fits simulated data with Python's libraries, rightly and wrongly, and exports as users do.

Arguments: a seed and a number of rows. cases.jsonl lists the files and what is wrong with each.
"""

import json
import sys
import warnings
from itertools import count
from pathlib import Path

import formulaic
import numpy as np
import pandas as pd
import patsy
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.linear_model import LogisticRegression

warnings.simplefilter("ignore")
seed, n = map(int, sys.argv[1:])
random, numbers = np.random.default_rng(seed), count()
d = pd.DataFrame(
    {
        "x": random.normal(size=n),
        "z": random.uniform(1, 9, n),
        "f": random.choice(["a", "b", "c"], n),
        "k": random.choice([1, 2, 10], n),
        "dose": random.choice(["lo", "mid", "hi", "top"], n),
        "flag": random.random(n) > 0.5,
        "my var": random.normal(size=n),
        "w": random.integers(1, 5, n),
    }
)
drivers = pd.get_dummies(d[["x", "f", "dose"]], dtype=float).to_numpy()
for name, categories in {
    "y": ["bus", "car", "train", "walk"],
    "y0": [0, 1, 2],
    "signed": [-1, 0, 1],
    "halves": [0.5, 1.0, 1.5],
    "two": [0, 1],
    "many": range(1, 13),
}.items():
    eta = drivers @ random.normal(0, 0.3, (drivers.shape[1], len(categories)))
    d[name] = np.array(categories)[(eta + random.gumbel(size=eta.shape)).argmax(axis=1)]
d.to_csv("data.csv")


def to_csv(**options):
    return lambda table, path: table.to_csv(path, **options)


def savetxt(table, path):
    np.savetxt(path, table)


def case(name, formula, b, v=None, fault="", write=to_csv(), **options):  # noqa: B008
    entry = {"name": name, "data": "data.csv", "formula": formula, "fault": fault}
    for part, table in {"coefficients": b, "covariance": v}.items():
        if table is not None:
            entry[part] = f"{next(numbers)}-{part}.csv"
            write(table, entry[part])
    with Path("cases.jsonl").open("a") as cases:
        print(json.dumps(entry | {"options": options}), file=cases)


def both(name, formula, fit, fault="", **options):
    case(name, formula, fit.params, fit.cov_params(), fault, **options)


def statsmodels(formula, matrix=patsy.dmatrix, **options):
    left, right = formula.split(" ~ ")
    x = matrix(right, d, return_type="dataframe")
    return sm.MNLogit(d[left], x).fit(disp=0, **options)


def sklearn(y, x, **options):
    weights = options.pop("weights", None)
    fit = LogisticRegression(**{"C": np.inf} | options).fit(x, d[y], weights)
    table = pd.DataFrame(fit.coef_, fit.classes_[-len(fit.coef_) :], x.columns)
    return table.assign(intercept=fit.intercept_)


for formula in [
    "y ~ x * f",
    "y0 ~ C(k) + np.log(z) + I(x**2)",
    "signed ~ flag + Q('my var')",
    "halves ~ x",
    "two ~ f * x",
    "many ~ x + f",
    "y ~ 1",
    "y ~ C(f, Treatment(reference='b')) * x",
    "y ~ f:x - 1",
    "y ~ standardize(z) + center(x)",
    "y0 ~ bs(z, df=4)",
]:
    both(f"patsy {formula}", formula, statsmodels(formula))
for coding in ["Sum", "Helmert", "Diff", "Poly"]:
    fit = statsmodels(f"y ~ C(dose, {coding}, levels=['lo', 'mid', 'hi', 'top']) * x")
    both(f"patsy {coding}", "y ~ dose * x", fit)
for coding in ["sum", "helmert", "diff", "poly"]:
    fit = statsmodels(
        f"y ~ C(dose, contr.{coding}) + x", lambda *a, **_: formulaic.model_matrix(*a)
    )
    both(f"formulaic {coding}", "y ~ dose + x", fit)
both("patsy's scale", "y ~ scale(x)", statsmodels("y ~ scale(x)"))
both("the formula interface", "y0 ~ x * f", smf.mnlogit("y0 ~ x * f", d).fit(disp=0))
both(
    "patsy's response",
    "y ~ x",
    sm.MNLogit(*patsy.dmatrices("y ~ x", d, return_type="dataframe")).fit(disp=0),
)
logit = smf.logit("two ~ x + f", d).fit(disp=0)
both("a binary logit", "two ~ x + f", logit)
case("its summary", "two ~ x + f", logit.summary2().tables[1])

model = "y ~ x + f"
dummies = pd.get_dummies(d[["x", "f"]], drop_first=True, dtype=float)
fit = sm.MNLogit(d.y, sm.add_constant(dummies)).fit(disp=0)
b, v = fit.params, fit.cov_params()
named = b.set_axis(["car", "train", "walk"], axis=1)
tidy = (
    named.rename_axis("term").reset_index().melt("term", var_name="category", value_name="estimate")
)
both("get_dummies", model, fit)
both("decimal commas", model, fit, write=to_csv(sep=";", decimal=","))
both("4 decimals", model, fit, write=to_csv(float_format="%.4f"))
both("3 significant digits", model, fit, write=to_csv(float_format="%.3g"))
both("UTF-16", model, fit, write=to_csv(sep="\t", encoding="utf-16"))
both("savetxt", model, fit, write=savetxt)
both("bfgs", model, statsmodels(model, method="bfgs", maxiter=500))
case("transposed", model, b.T, v)
case("named", model, named, v)
case("stacked", model, named.stack(), v)
case("unstacked", model, b.unstack(), v)
case("tidy", model, tidy, write=to_csv(index=False))
case(
    "tidy, shuffled",
    model,
    tidy.sample(frac=1, random_state=0)[["estimate", "term", "category"]],
    v,
)
case("a baseline of zeros", model, named.assign(bus=0.0)[["bus", *named]], v)
case("one triangle", model, b, v.where(np.tri(len(v), dtype=bool)))
case("an unlabelled covariance", model, b, pd.DataFrame(v.to_numpy()))
case("a flat vector", model, b.to_numpy().ravel("F"), v, write=savetxt)
case("x1, x2", model, b.set_axis(["const", "x1", "x2", "x3"]))
moved = pd.Categorical(d.y0, [2, 0, 1])
both(
    "another baseline",
    "y0 ~ x + f",
    sm.MNLogit(pd.Series(moved), sm.add_constant(dummies)).fit(disp=0),
)
every_level = pd.get_dummies(d[["x", "f"]], dtype=float)
for y in ["y", "y0", "two"]:
    case(f"sklearn {y}", f"{y} ~ x + f", sklearn(y, dummies))
    case(f"sklearn {y}, every level", f"{y} ~ x + f", sklearn(y, every_level))
    case(
        f"sklearn {y}, penalized",
        f"{y} ~ x + f",
        sklearn(y, dummies, C=0.5),
        fault="hidden-penalty",
    )
case("sklearn, weights", model, sklearn("y", dummies, weights=d.w), weights="w")
case("sklearn, bare", model, sklearn("y", dummies), write=savetxt)

case("sklearn's default", model, sklearn("y", dummies, C=1), fault="hidden-penalty")
case("and every level", model, sklearn("y", every_level, C=1), fault="hidden-penalty")
case(
    "sklearn, weights left out", model, sklearn("y", dummies), fault="weights-ignored", weights="w"
)
case("sklearn, 3 iterations", model, sklearn("y", dummies, max_iter=3), fault="not-converged")
both("1 iteration", model, statsmodels(model, maxiter=1), "not-converged")
lasso = sm.MNLogit(d.y, sm.add_constant(dummies)).fit_regularized(alpha=1, disp=0)
case("lasso", model, lasso.params, fault="hidden-penalty")
both("robust", model, statsmodels(model, cov_type="HC0"), "covariance-estimator")
case("scaled", model, b, v * 1.02, "covariance-estimator")
case("variances only", model, b, v * np.eye(len(v)), "variances-only")
case("raveled by rows", model, b.stack(), pd.DataFrame(v.to_numpy()), "covariance-order")
binary = {
    name: sm.Logit((d.y == name)[rows], sm.add_constant(dummies)[rows]).fit(disp=0).params
    for name in named
    for rows in [d.y.isin(["bus", name])]
}
case("binary fits", model, pd.DataFrame(binary), fault="separate-fits")
case("terms swapped", model, b.set_axis(["const", "x", "f_c", "f_b"]), fault="level-order")
case("all zeros", model, b * 0, fault="not-converged")
