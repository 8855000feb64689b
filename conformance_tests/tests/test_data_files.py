"""A file as people save it gives the result of a clean one, or a message that names the cause."""

import unicodedata

import numpy as np
import pandas as pd
import pytest

from logitcheck import CannotCheck, pairs
from logitcheck.data import table

ROWS = 400
random = np.random.default_rng(0)
DATA = pd.DataFrame(
    {
        "mode": random.choice(["bus", "None", "à pied"], ROWS),
        "my x": random.normal(size=ROWS).round(2),
        "flag": random.choice(["TRUE", "FALSE"], ROWS),
        "unused": 1,
    }
)
CLEAN = DATA.to_csv(index=False)
HEADER, *LINES = CLEAN.splitlines()
ASKED = "mode ~ `my x` + flag", "my x=0.5,flag=TRUE"


def with_line(row, text):
    """Rows are counted from the header, which is the first."""
    return "\n".join([HEADER, *LINES[: row - 2], text, *LINES[row - 2 :]])


@pytest.fixture
def read(tmp_path):
    def invoke(content, asked=ASKED, **options):
        path = tmp_path / "data.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return pairs(path, *asked, **options)

    return invoke


SAME = {
    "semicolons and decimal commas": DATA.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": DATA.to_csv(index=False, decimal=","),
    "UTF-16 with tabs": DATA.to_csv(index=False, sep="\t").encode("utf-16"),
    "a byte order mark": CLEAN.encode("utf-8-sig"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "row names with no heading": DATA.to_csv(sep=" ", index_label=False),
    "a separator after each row": "\n".join([HEADER, *(line + "," for line in LINES)]),
    "a title": "Modes of travel, 2020\n\n" + CLEAN,
    "empty rows": with_line(350, "\n,,,\n  "),
    "spaces": CLEAN.replace(",", " , "),
    "capitals": CLEAN.replace("mode,", "MODE,"),
    "typographic minus signs": CLEAN.replace("-", "−"),
    "no-break spaces": CLEAN.replace("à pied", "à\N{NO-BREAK SPACE}pied", 5),
    "a separate accent": CLEAN.replace("à", unicodedata.normalize("NFD", "à"), 5),
}


@pytest.mark.parametrize("name", SAME)
def test_the_same_result(read, name):
    found = read(SAME[name])
    pd.testing.assert_frame_equal(found, pairs(DATA, *ASKED), atol=1e-12, rtol=0)
    assert (found.attrs["rows"], found.attrs["dropped"]) == (ROWS, 0)


@pytest.mark.parametrize("row", [3, 390])
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("bus,about 3,TRUE,1", "'my x'.*row {} has 'about 3'"),
        ('bus,"1,234",TRUE,1', "row {} has '1,234'"),
        ("bus,inf,TRUE,1", "row {}"),
        ("bus,1,5,TRUE,1", "row {} has 5"),
        ("bus,1,5,TRUE,1,2,3", "row {} has 7"),
        ("bus,1,TRUE", "row {} has 3"),
        ("Bus,1,TRUE,1", "alike but kept apart: bus, Bus.*only row {} has 'Bus'"),
        (HEADER, "row {}"),
    ],
)
def test_a_bad_row_is_named(read, monkeypatch, row, line, message):
    monkeypatch.setattr(table, "_CHUNK_CELLS", 4 * 96)
    with pytest.raises(CannotCheck, match=message.format(row)):
        read(with_line(row, line))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (HEADER, "no rows below its header"),
        (b"PK\x03\x04\x14\x00\x00\x00\x08\x00", "not a text file"),
        (CLEAN.replace("unused", "flag"), "2 columns named 'flag'"),
        (CLEAN.replace("my x", "x"), "no column 'my x'"),
        (CLEAN + "Total,3,TRUE,400\n", "row 402 .* totals"),
        (DATA.assign(flag=None).to_csv(), "'flag' has no values"),
    ],
)
def test_a_bad_file_is_refused(read, content, message):
    with pytest.raises(CannotCheck, match=message):
        read(content)


def test_missing_values_are_counted(read):
    found = read(CLEAN + "bus,n/a,TRUE,1\nNA,,TRUE,1\n")
    pd.testing.assert_frame_equal(found, read(CLEAN))
    assert (found.attrs["dropped"], found.attrs["missing"]) == (2, {"mode": 1, "my x": 2})


def test_a_doubtful_mark_is_asked_about(read):
    text, asked = "y;x\nA;1,250\nB;1,250\nB;1,250\nA;2,500\nB;2,500\n", ("y ~ x", "x=1.25")
    with pytest.raises(CannotCheck, match="--decimal"):
        read(text, asked)
    assert read(text, asked, decimal=",").exp_estimate[0] == pytest.approx(1 / 2)


def test_categories_are_as_written(read):
    found = read("y\n10\n02\n1.50\n2.0\n", ("y ~ 1",))
    assert found.attrs["categories"] == ["1.50", "02", "10"]


def test_a_file_past_the_limit_is_not_read(tmp_path):
    with (tmp_path / "vast.csv").open("wb") as file:
        file.truncate(table.MAX_DATA_BYTES + 1)
    with pytest.raises(CannotCheck, match="limit of 1024 MB"):
        pairs(tmp_path / "vast.csv", "y ~ x")


def test_progress_is_reported(read):
    stages = []
    read(CLEAN, progress=lambda doing, done, total: stages.append((doing, 0 < done <= total)))
    assert list(dict.fromkeys(stages)) == [("reading", True), ("fitting", True)]
