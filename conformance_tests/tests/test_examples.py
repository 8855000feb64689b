"""`logitcheck example`: the figures, the checking of equations, the formats and the refusals."""

import json
import re
import shutil
import subprocess
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pytest

from logitcheck import CannotCheck, example
from logitcheck.derivations.document import Grid, Value
from logitcheck.derivations.printing import latex_text
from logitcheck.derivations.terms import FalseEquation
from logitcheck.derivations.topics import TOPICS
from logitcheck.specification import examples
from logitcheck_reference.structure import contrasts, transforms

AWKWARD = {
    "title": r"100% <script>x</script> #1_{x} \input{y}",
    "categories": ["a_b & c", "$5 <i>", "naïve 日本\x1b[31m", "\\x{|`"],
    "columns": ["intercept", "[x]^2 --"],
    "topics": ["designs", "contrast", "baseline", "checklist"],
    "blocks": [[1, "x"], [1, 0.2]],
}


def values(document):
    """Every number, vector and matrix that is shown, as rows of text."""
    for section in document.sections:
        for side in (s for step in section.steps for each in step.equations for s in each):
            for atom in side.atoms:
                if isinstance(atom, Grid | Value):
                    rows = atom.entries if isinstance(atom, Grid) else [[atom]]
                    yield [[entry.text for entry in row] for row in rows]


def flat(document):
    return [[entry for row in rows for entry in row] for rows in values(document)]


def texts(figures):
    return [str(Fraction(each)) for each in np.ravel(np.array(figures, object))]


@pytest.mark.parametrize("name", examples())
def test_a_named_example_derives_the_figures_that_the_specification_states(name):
    named, shown = examples()[name], flat(example(name))
    assert shown
    for case in (named.cases[at] for each in named.derivations for at in each.get("cases", ())):
        stated = case.result if isinstance(case.result, dict) else {"result": case.result}
        for field, figures in stated.items():
            rational = not any(isinstance(each, dict) for each in np.ravel(figures))
            if rational and field in ("result", "coefficients", "covariance", "estimate"):
                assert texts(figures) in shown, (case.caption, field)


def test_the_matrix_between_two_codings_is_the_corrected_one(cli):
    assert [["1", "1", "0"], ["0", "-1", "1"], ["0", "-2", "-1"]] in values(
        example("sum-vs-treatment")
    )
    assert "det(A) = 3" in cli("example", "sum-vs-treatment").stdout


def test_the_list_names_every_example(cli):
    listed = cli("example", "--list").stdout
    assert all(name in listed for name in (*examples(), *TOPICS))


@pytest.mark.parametrize("topic", TOPICS)
def test_a_topic_needs_no_numbers(topic):
    assert any(values(example(topic=topic)))


def test_options_and_a_file_give_the_same_and_decimals_are_exact(cli, tmp_path):
    (tmp_path / "own.toml").write_text(
        'categories = ["bus", "car", "walk"]\nbaseline = "car"\npoint = [1, "x"]\n'
        "coefficients = [0.2, 1, 0.1, 3]\n"
    )
    options = "--categories bus,car,walk --baseline car --point 1,x --coefficients 0.2,1,0.1,3"
    printed = cli("example", "own.toml").stdout
    assert printed == cli("example", *options.split()).stdout
    assert "Δ = c′·β = 1/10 - 2·x" in printed


@pytest.mark.parametrize(
    ("module", "function", "name"),
    [(contrasts, "moments", "dropped-covariance"), (transforms, "transform", "sum-vs-treatment")],
)
def test_a_false_equation_is_never_printed(monkeypatch, module, function, name):
    right = getattr(module, function)

    def wrong(*args):
        first, second = right(*args)
        return first, 2 * second

    monkeypatch.setattr(module, function, wrong)
    with pytest.raises(FalseEquation):
        example(name)


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ({"source": "sum-vs-treatmnet"}, "Did you mean sum-vs-treatment"),
        ({"levels": ["a", "b", "c"], "values": ["a", "b"], "topic": "recoding"}, "'c' is never"),
        ({"n": 30, "categories": 4}, "too large to typeset"),
        ({"categories": 30, "widths": 30, "topic": "contrast"}, "too many to typeset"),
        ({"counts": [[1, 0, 2]]}, "count"),
        ({"baseline": "z", "categories": ["a", "b"]}, "'z'"),
        ({"counts": [[1, 2, 3]], "parameters": [["a"], ["a"]]}, "not saturated"),
        ({"parameters": [["a", "s"], ["b", "s"]], "coefficients": [1, 2, 3, 4]}, "equal entries"),
        ({"topic": "coding", "counts": [[1, 2]]}, "no part in coding"),
        ({"blocks": [[1, "NA"]]}, "'NA'"),
        ({"n": 500}, "too large to typeset"),
        ({"colour": 1}, "no setting"),
        ({"topic": "everything"}, "The topics are"),
        ({"point": [1, "__import__('os')"]}, "__import__"),
    ],
)
def test_an_impossible_request_says_why(setting, cause):
    with pytest.raises(CannotCheck, match=re.escape(cause)):
        example(**setting)


def test_designs_of_different_span_are_refused(cli, tmp_path):
    (tmp_path / "a.toml").write_text(
        "source = [[1, 0], [1, 1], [1, 2]]\ntarget = [[1, 0], [1, 1], [1, 4]]\n"
    )
    done = cli("example", "a.toml")
    assert (done.returncode, "span" in done.stderr) == (2, True)


@pytest.mark.parametrize("topic", TOPICS)
def test_a_seed_fixes_an_exercise_whose_key_is_apart(topic):
    first, again, other = (example(seed=seed, topic=topic) for seed in (1, 1, 2))
    assert first == again
    assert first.sections != other.sections
    question, key = first.sections
    assert all(step.given for step in question.steps[:-1])
    assert key.title.startswith("Answer key")


@pytest.mark.parametrize("seed", range(8))
def test_an_exercise_has_no_symmetry_that_hides_a_mistake(seed):
    document = example(seed=seed, topic="contrast")
    beta, sigma, first, second, *_ = (
        np.vectorize(Fraction)(rows) for rows in values(document) if "√" not in str(rows)
    )
    assert len({abs(each) for each in beta.flat} - {0}) == 4
    assert len(set(sigma[np.triu_indices(4, 1)]) - {0}) == 6
    assert (first != second).all()


@pytest.mark.parametrize("seed", range(8))
def test_an_exercise_has_friendly_answers(seed):
    assert "exp" not in example(seed=seed, topic="probabilities").render().replace("Exp", "")
    ends = re.findall(r"(?:lower|upper) = .* ≈ (\S+)", example(seed=seed, topic="odds").render())
    assert len(ends) == 6
    assert all(1e-3 < float(each) < 1e3 for each in ends)


def test_shared_coefficients_are_given_once_or_alike():
    tied = {"parameters": [["a", "s"], ["b", "s"]], "topics": ["contrast", "checklist"]}
    once = example(coefficients=[1, 2, 3], **tied)
    assert once == example(coefficients=[1, 2, 3, 2], **tied)
    assert "Shared: s." in " ".join(once.render().split())


def test_a_fraction_under_a_division_is_bracketed():
    assert "1/(5/2) + 1/1" in example(counts=[[2.5, 1, 5]]).render()


def test_json_and_the_notebook_hold_the_same_document():
    document = example("dropped-covariance")
    stored = json.loads(document.render("json"))
    assert (stored["format"], stored["title"]) == (1, document.title)
    assert document._repr_html_() in document.render("html")
    assert "$$" in document.render("markdown")


def test_labels_stay_text_in_the_terminal_and_in_html():
    document = example(**AWKWARD)
    assert "\x1b" not in document.render()
    page = document.render("html")
    assert not re.search(r"<script|<i>|\x1b|src=|href=|url\(", page)
    assert not re.search(r"(?<!\\)<script", document.render("markdown"))
    for formula in re.findall(r"<math.*?</math>", page, re.DOTALL):
        assert ElementTree.fromstring(re.sub(r"&[A-Z]\w+;", "", formula)).tag.endswith("math")


@pytest.mark.parametrize("names", [["awkward"], list(examples())], ids=["awkward", "named"])
def test_the_latex_compiles(tmp_path, names):
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    whole = example(**AWKWARD | {"title": "".join(map(chr, range(32, 0x3D0)))})
    if names != ["awkward"]:
        whole.sections = [section for name in names for section in example(name).sections]
    (tmp_path / "a.tex").write_text(whole.render("latex"), "utf-8")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "-interaction=batchmode", "a.tex"], cwd=tmp_path
    )
    log = (tmp_path / "a.log").read_text("latin-1")
    assert done.returncode == 0, log[-1500:]
    assert "Missing character" not in log
    assert "\\input" not in latex_text(AWKWARD["title"])
