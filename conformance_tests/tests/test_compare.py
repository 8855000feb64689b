import shutil

import pytest
from playwright.sync_api import sync_playwright

from logitcheck.adapters import reference
from logitcheck.files import to_json

HOSTILE = "<img src=x onerror=alert(1)>|*x*\x1b[2J"


@pytest.fixture
def save(check, tmp_path):
    def write(file, name="mylib", **functions):
        report = check(**functions, ABOUT={"name": name}, cases=20)
        (tmp_path / file).write_bytes(to_json(report))
        return file

    return write


def scaled(factor):
    return lambda **args: reference.information(**args) * factor


def refusing(**_):
    raise ValueError(HOSTILE)


@pytest.mark.parametrize(
    ("new", "status", "words"),
    [
        ({"information": scaled(1)}, 0, "Nothing regressed"),
        (
            {"information": scaled(-1)},
            1,
            "Broke\n  information.examples: pass → fail (information-sign)",
        ),
        ({"information": scaled(1 + 1e-11)}, 1, "information.accuracy: pass → warn"),
        ({"information": scaled(1 + 1e-11)}, 1, "Lost digits\n  information.examples: "),
        (
            {"design": reference.design},
            1,
            "No longer tested\n  information.examples: pass → untested",
        ),
    ],
)
def test_old_and_new(cli, save, new, status, words):
    done = cli("compare", save("old.json", information=scaled(1)), save("new.json", **new))
    assert (done.returncode, words in done.stdout) == (status, True), done.stdout


def test_a_fix_is_no_regression(cli, save):
    done = cli(
        "compare", save("old.json", information=scaled(-1)), save("new.json", information=scaled(1))
    )
    assert (done.returncode, "Fixed\n  information.examples: fail → pass" in done.stdout) == (
        0,
        True,
    )


def test_the_scoreboard_in_the_terminal_and_as_markdown(cli, save):
    files = [
        save("a.json", "good", information=scaled(1)),
        save("b.json", "bad", information=scaled(-1)),
        save("c.json", HOSTILE, design=reference.design),
    ]
    text = cli("compare", *files)
    assert text.returncode == 0
    assert "information.value ✓ ✗ ·" in " ".join(text.stdout.split())
    markdown = cli("compare", *files, "--format", "markdown").stdout
    assert "| information.value | ✓ | ✗ | · |" in markdown
    assert r"\<img src=x onerror=alert(1)\>\|\*x\*" in markdown
    assert "\x1b" not in markdown + text.stdout


def test_a_file_that_is_no_report_names_the_cause(cli, tmp_path):
    (tmp_path / "a.json").write_text('{"format": 1}')
    done = cli("compare", "a.json")
    assert (done.returncode, "a.json is not a logitcheck report" in done.stderr) == (2, True)


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
@pytest.mark.parametrize("width", [1280, 360])
def test_the_page_in_a_browser(cli, save, tmp_path, width):
    files = [save(f"{k}.json", f"lib{k}", information=scaled(-1)) for k in range(6)]
    cli("compare", *files, save("x.json", HOSTILE, design=refusing), "--html", "board.html")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, requests = browser.new_page(viewport={"width": width, "height": 700}), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "board.html").as_uri())
        assert len(requests) == 1
        assert page.locator("img, script").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        page.locator("#requirements tr", has_text="information.value").locator("a").last.click()
        problem = page.locator(":target")
        assert problem.get_attribute("id") == "problem-5-0"
        for words in ("information-sign", "MUST: The Fisher information", "expected", "actual"):
            assert words in problem.inner_text()
        assert problem.locator("td.fail").count() == 1


def test_run_writes_the_page_for_one_candidate(cli, tmp_path):
    cli("run", "reference", "--only", "design", "--html", "page.html")
    page = (tmp_path / "page.html").read_text()
    assert "<h1>logitcheck: reference</h1>" in page
    assert 'class="bar" style="width: 100%"' in page
