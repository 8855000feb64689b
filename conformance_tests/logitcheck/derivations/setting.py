"""What a user may say about an example. Whatever is left out becomes symbols."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, get_args

import msgspec

from ..errors import CannotCheck
from ..running.settings import suggestion

Size = Annotated[int, msgspec.Meta(ge=1, le=40)]
Label = str | int
TopicName = Literal[
    "designs",
    "coding",
    "recoding",
    "baseline",
    "contrast",
    "odds",
    "probabilities",
    "saturated",
    "checklist",
]


class Setting(msgspec.Struct):
    title: str = ""
    seed: int | None = None
    topics: list[TopicName] = []
    categories: Size | list[Label] | None = None
    baseline: Label | None = None
    n: Size | None = None
    widths: Size | list[Size] | None = None
    columns: list[str] | dict[str, list[str]] | None = None
    blocks: Any = None
    rows: Literal["logit", "observation"] | None = None
    parameters: Any = None
    coefficients: Any = None
    covariance: Any = None
    levels: Size | list[Label] | None = None
    values: list[Label] | None = None
    scheme: Any = None
    """A coding's name, or a contrast matrix."""
    reference: Label | None = None
    to_scheme: Any = None
    to_reference: Label | None = None
    source: Any = None
    target: Any = None
    new_baseline: Label | None = None
    a: Label | None = None
    b: Label | None = None
    point: Any = None
    versus: Any = None
    level: Any = None
    counts: Any = None
    totals: Any = None


def read_setting(fields: Mapping[str, Any]) -> Setting:
    given = {
        key.lower().replace("-", "_"): value for key, value in fields.items() if value is not None
    }
    if "topic" in given:
        given["topics"] = given.pop("topic")
    if isinstance(given.get("topics"), str):
        given["topics"] = [given["topics"]]
    if isinstance(given.get("scheme"), str):
        given["scheme"] = given["scheme"].lower()
    known = set(Setting.__struct_fields__)
    for key in given.keys() - known:
        raise CannotCheck(f"{key} is no setting of an example.{suggestion(key, known)}")
    for key, value in given.items():
        if key in ("categories", "n", "widths", "levels") and isinstance(value, int) and value > 40:
            raise CannotCheck(f"{key} = {value} is too large to typeset: the limit is 40")
    try:
        return msgspec.convert(given, Setting)
    except msgspec.ValidationError as error:
        topics = f" The topics are: {', '.join(get_args(TopicName))}." * ("$.topics" in str(error))
        raise CannotCheck(f"a setting is not valid: {error}.{topics}") from None
