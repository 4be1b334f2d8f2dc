"""What the settings say each column is for."""

from tui_nn.settings import Data, InputError, Settings
from tui_nn.table.cells import Table
from tui_nn.table.columns.numbers import all_whole, read_numbers
from tui_nn.table.columns.one_hot import CLASS
from tui_nn.table.kinds import KINDS


def with_table_names(table: Table, settings: Settings) -> Settings:
    """The settings with every column checked and spelt as in the table, and data.outputs worked out."""
    data, split, scaling = settings.data, settings.split, settings.scaling
    found: dict[str, object] = {}
    kind_keys = [kind.setting for kind in KINDS.values() if kind.setting]
    for key in ("targets", "ignore", "keep", *kind_keys):
        listed = [name for name in getattr(data, key) if not (data.one_hot and name == CLASS)]
        found[key] = list(dict.fromkeys(table.find(name, f"data.{key}") for name in listed))
    for key in ("label", "weight", "order"):
        found[key] = getattr(data, key) and table.find(getattr(data, key), f"data.{key}")
    found["missing_codes"] = {
        table.find(name, "data.missing_codes"): codes for name, codes in data.missing_codes.items()
    }
    if data.outputs > len(table.names):
        raise InputError(
            f"data.outputs is {data.outputs}, but the table has only {len(table.names)} columns."
        )
    if not found["targets"] and (data.outputs or table.counts):
        found["targets"] = table.file_names[-max(data.outputs, 1) :]
    found["weight"] = found["weight"] or table.weight
    if table.counts and not data.label and _starts_with_names(table):
        found["label"] = table.names[0]
    data = data.model_copy(update=found)
    _check_one_kind_each(data, kind_keys)
    column = split.column and table.find(split.column, "split.column")
    ranges = {table.find(name, "scaling.ranges"): span for name, span in scaling.ranges.items()}
    return settings.model_copy(
        update={
            "data": data,
            "split": split.model_copy(update={"column": column}),
            "scaling": scaling.model_copy(update={"ranges": ranges}),
        }
    )


def _check_one_kind_each(data: Data, keys: list[str]) -> None:
    listed_in: dict[str, str] = {}
    for key in keys:
        for name in getattr(data, key):
            if listed_in.setdefault(name, key) != key:
                raise InputError(
                    f"{name!r} is in two lists: data.{listed_in[name]} and data.{key}. Keep it in one."
                )


def _starts_with_names(table: Table) -> bool:
    """ASNN's rows may start with a name: text, or a whole number that no other training row has."""
    first = table.names[0]
    numbers, text = read_numbers(table.columns[first][: table.counts[0]], table.decimal, first)
    return bool(text.any()) or (all_whole(numbers) and len(set(numbers.tolist())) == len(numbers))


def reserved(settings: Settings) -> dict[str, str]:
    """The columns that the settings take out of the inputs, each with the reason."""
    data = settings.data
    roles = {
        data.label: "names the rows",
        data.weight: "weights the rows",
        settings.split.column: "splits the rows",
    }
    reasons = {name: reason for name, reason in roles.items() if name and name not in data.keep}
    return dict.fromkeys(data.ignore, "listed in data.ignore") | reasons
