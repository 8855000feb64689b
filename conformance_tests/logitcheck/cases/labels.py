"""Labels as people write them. Neighbours in a family are easy to confuse."""

from string import ascii_uppercase

MAX_LABELS = 40

_WORDS = """
    walk bus car train bike tram ferry taxi plane lo mid hi low lower lowest medium high none some
    never sometimes often always agree neutral disagree control placebo treated yes no other
    north south east west spring summer autumn winter
"""
_NUMBERS = "0 1 01 1.0 -1 10 2 1e3 1000 0.5 .5 -0 +1 1,5 007 7 0.10 0.1 00 2.50 2.5"
_AWKWARD = [
    *["a", "A", "a ", " a", "a b", "a  b", "a.b", "a_b", "a-b", "a:b", "a,b", "a/b", "ab", ""],
    *["18-24", "25–34", "65+", "<10", ">=10", "(0,5]", "[T.a]", "50%", "$5", "a|b", "x*", "x"],
    *['"q"', "don't know", "a\\b", "{x}", "<b>", "R&D", "=1+1", "#1", "tab\there", "two\nlines"],
    *[f"{'Strongly agree with the statement as it was read out ' * 2}({k})" for k in (1, 2)],
]
_WORLD = [
    *[
        "é",
        "e",
        "É",
        "e\u0301",
        "Zürich",
        "Zurich",
        "straße",
        "strasse",
        "İ",
        "i",
        "ı",
        "año",
        "ano",
    ],
    *[
        "日本",
        "中国",
        "한국",
        "да",
        "нет",
        "α",
        "Ω",
        "שלום",
        "نعم",
        "🙂",
        "🙁",
        "²",
        "2",
        "½",
        "Å",
        "Z",
    ],
]


def _padded(labels: list[str]) -> list[str]:
    return labels + [f"level {k}" for k in range(MAX_LABELS - len(labels))]


FAMILIES: dict[str, list[str]] = {
    "letters": [*ascii_uppercase, *(f"A{letter}" for letter in ascii_uppercase[:14])],
    "from one": [str(k + 1) for k in range(MAX_LABELS)],
    "from zero": [str(k) for k in range(MAX_LABELS)],
    "signed": [str(k - 2) for k in range(MAX_LABELS)],
    "numbered": [f"c{k + 1}" for k in range(MAX_LABELS)],
    "words": _WORDS.split(),
    "numbers": _padded(_NUMBERS.split()),
    "awkward": _padded(_AWKWARD),
    "world": _padded(_WORLD),
}

_LONG = "Neither agree nor disagree with the statement as it was read out, " * 4

LOOKALIKES: list[tuple[str, str]] = [
    # Equal once they are tidied.
    ("yes", "Yes"),
    ("bus", "bus "),
    (" car", "car"),
    ("a b", "a  b"),
    ("a b", "a.b"),
    ("a_b", "a-b"),
    ("\u00e9", "e\u0301"),
    ("Zürich", "Zurich"),
    ("straße", "strasse"),
    ("日本", "中国"),
    ("🙂", "🙁"),
    (f"{_LONG}once", f"{_LONG}twice"),
    # Equal as numbers, or a position that is not their own.
    ("1", "01"),
    ("2", "2.0"),
    ("0", "-0"),
    ("1000", "1e3"),
    ("9007199254740992", "9007199254740993"),
    # One inside the other, with and without the separators that joined names use.
    ("low", "lower"),
    ("1", "10"),
    ("agree", "disagree"),
    ("a", "a:b"),
    ("a", "a,b"),
    ("a", "a_1"),
    ("a", "a.1"),
    ("b", "a|b"),
    ("x:z", "z:x"),
    # Patterns, quotes and escapes.
    ("a.c", "abc"),
    ("65+", "655"),
    ("(0,5]", "[T.x]"),
    ('"q"', "q"),
    ("a\\tb", "a\tb"),
    # Taken for nothing, or for something else.
    ("", " "),
    ("NA", "nan"),
    ("None", "null"),
    ("False", "0"),
    ("TRUE", "T"),
    ("inf", "N/A"),
    ("constructor", "__proto__"),
    ("intercept", "baseline"),
]
"""Pairs that careless code takes for one label, or for no label."""
