"""The types of value that settings take. Each carries the words that describe it to the user."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

CONFIG = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)


class Section(BaseModel):
    """A group of settings under one name."""

    model_config = ConfigDict(**CONFIG, frozen=True, extra="forbid", defer_build=True)


@dataclass(frozen=True)
class Words:
    """What a type of value is called in messages and in the manual."""

    text: str


def setting(default: Any, description: str, *, only: str | None = None) -> Any:
    """Declare a setting. `only` names the one model that uses it."""
    return Field(default, description=description, json_schema_extra={"only": only})


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str | int | float) else value


def _rising(span: tuple[float, float]) -> tuple[float, float]:
    if span[0] >= span[1]:
        raise ValueError("low must be under high")
    return span


# A single value stands for a list of one.
OneOrMore = BeforeValidator(_listed)

Auto = Literal["auto"]
Off = Literal["off"]
Switch = Annotated[bool, Field(strict=True), Words("true or false")]
Whole = Annotated[int, Field(strict=True, ge=0), Words("a whole number from 0")]
Count = Annotated[int, Field(strict=True, gt=0), Words("a whole number above 0")]
Positive = Annotated[float, Field(strict=True, gt=0), Words("a number above 0")]
NotNegative = Annotated[float, Field(strict=True, ge=0), Words("a number from 0")]
Share = Annotated[float, Field(strict=True, ge=0, lt=1), Words("a number from 0 to under 1")]
Text = Annotated[str, Words("text")]
Name = Annotated[str, Words("a column name")]
Names = Annotated[list[str], OneOrMore, Words("a list of column names")]
Span = Annotated[tuple[float, float], AfterValidator(_rising)]
RowRanges = Annotated[
    list[Annotated[str, Field(pattern=r"^\s*[1-9]\d*\s*(-\s*([1-9]\d*)?\s*)?$")]],
    OneOrMore,
    Words('a list of row numbers or ranges counted from 1, such as [7, "20-30", "900-"]'),
]
