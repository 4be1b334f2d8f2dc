"""Find the header among the first rows of a text file or a sheet."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from tui_nn.settings import InputError
from tui_nn.table.cells import distinct_names, name_key
from tui_nn.table.columns.numbers import NO_VALUE, looks_numeric
from tui_nn.table.formats.records import Record, filled_width
from tui_nn.table.limits import check_columns

HEAD = 200


@dataclass(frozen=True)
class Layout:
    """A table's column names, and where its data starts."""

    names: list[str]
    first_line: int  # Of the data.
    notes: list[str]


def find_layout(
    records: Sequence[Record], header: str | bool | int, expected: Collection[str], version: int
) -> Layout:
    """The layout of a table whose first filled rows are `records`. A model looks for the `expected` names."""
    if not records:
        raise InputError("The file is empty. A table needs a row of column names and rows of values.")
    if isinstance(header, bool | str):
        start = _with_names(records, expected) or _right_above_data(records, _after_titles(records))
    else:
        start = next((index for index, (line, _) in enumerate(records) if line == header), -1)
        if start < 0:
            raise InputError(f"data.header is {header}, but there are no column names on that line.")
    if header == "auto" and version > 1 and (layout := _two_header_rows(records, start)):
        return layout
    first, *rest = (cells for _, cells in records[start:])
    check_columns(filled_width(first))
    named = _is_header(first, rest, expected) if header == "auto" else bool(header)
    notes = []
    if start and isinstance(header, bool | str):
        notes.append(f"The table starts on line {records[start][0]}, under a title (data.header).")
    if not named and header == "auto":
        notes.append("The first row is data, so the columns are named column_1, ... (data.header).")
    width = max(filled_width(cells[: len(first)]) for cells in (first, *rest))
    if named and rest and all(filled_width(cells) == len(first) + 1 for cells in rest) and _row_names(rest):
        first, width = ["", *first], len(first) + 1
    if named and not rest:
        raise InputError(f"There are column names on line {records[start][0]}, but no rows under them.")
    if named:
        start += 1
    if named and header == "auto":
        for _ in range(_description_rows(rest, version)):
            notes.append(
                f"Line {records[start][0]} holds units or descriptions, and is skipped (data.header)."
            )
            start += 1
    return Layout(distinct_names(first[:width] if named else [""] * width), records[start][0], notes)


def _two_header_rows(records: Sequence[Record], start: int) -> Layout | None:
    """The layout if names lie under group names, which span several columns. `start` is either row."""
    for top in (start, start - 1):
        if top < 0 or top + 3 > len(records) or records[top][0] + 1 != records[top + 1][0]:
            continue
        upper, lower, *rest = ([cell.strip() for cell in cells] for _, cells in records[top:])
        if len(upper) == len(lower) and _is_grouped(upper, lower, rest):
            check_columns(len(lower))
            note = f"Lines {records[top][0]} and {records[top + 1][0]} both hold column names (data.header)."
            return Layout(distinct_names(_joined_names(upper, lower)), records[top + 2][0], [note])
    return None


def _is_grouped(upper: list[str], lower: list[str], rest: list[list[str]]) -> bool:
    """Whether some group name has several names under it, and the lower row is no row of data."""
    spanned = [
        index
        for index in range(1, len(upper))
        if upper[index - 1] and upper[index] in ("", upper[index - 1]) and lower[index - 1] and lower[index]
    ]
    names = [name for name in lower if name]
    is_title = sum(map(bool, upper)) < 2
    if not spanned or is_title or any(map(looks_numeric, names)):
        return False
    words = [word for word in _above_numbers(lower, rest) if word]
    return bool(words) and not any(word.lower() in NO_VALUE or _starts_with_digit(word) for word in words)


def _joined_names(upper: list[str], lower: list[str]) -> list[str]:
    """The lower name; the upper one where there is none; and both where the lower one repeats."""
    groups: Iterable[str] = accumulate(upper, lambda before, name: name or before)
    counts = Counter(lower)
    names = [
        f"{group} {name}" if name and counts[name] > 1 else name or own
        for group, own, name in zip(groups, upper, lower, strict=True)
    ]
    return names[: filled_width(names)]


def _description_rows(rows: list[list[str]], version: int) -> int:
    """How many of the rows right under the header hold units or descriptions."""
    if version < 2:
        return int(_is_units(rows[0], rows[1:]))
    # Qualtrics ends its header with a row of import IDs.
    for count, row in enumerate(rows[:-1][:2], 1):
        if row[0].startswith('{"ImportId"'):
            return count
    if not _is_units(rows[0], rows[1:]):
        return 0
    return 2 if _is_units(rows[1], rows[2:]) and all(map(str.strip, rows[1])) else 1


def _with_names(records: Sequence[Record], expected: Collection[str]) -> int:
    """The first row with most of the expected names, or 0."""
    found = [count_named(cells, expected) for _, cells in records[:20]]
    return found.index(max(found)) if max(found) > 1 else 0


def count_named(cells: Iterable[str], expected: Collection[str]) -> int:
    """How many of the expected names are among the cells."""
    return len(set(map(name_key, expected)).intersection(map(name_key, cells))) if expected else 0


def _after_titles(records: Sequence[Record]) -> int:
    """The first row that is about as wide as the table. Titles and export details are narrower."""
    filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in records]
    widths = Counter(filled_width(cells) for _, cells in records[len(records) // 2 :])
    width = max(widths, key=lambda width: (widths[width], width))
    for index, (_, cells) in enumerate(records[:-1]):
        words = not any(map(looks_numeric, cells))
        remark = cells[0].lstrip().startswith("#") and len(cells) != len(records[-1][1])
        detail = cells[0].rstrip().endswith(":") and filled[index] <= 2
        # A header may lack the name of an index column; a title fills one cell, and a detail two.
        unnamed_index = not cells[0].strip() and filled[index] == width - 1
        wide = filled[index] >= min(width, max(3, 0.6 * width)) or unnamed_index
        sparse_data = not words and looks_numeric(cells[0]) and len(cells) >= width
        if (wide or sparse_data) and not remark and not detail:
            # R's header is one name short, and lies right above the data.
            short = index and not words and filled[index - 1] == width - 1 > 1
            return index - bool(short and records[index][0] == records[index - 1][0] + 1)
    return 0 if len(records) < 3 else len(records) - 2


def _right_above_data(records: Sequence[Record], start: int) -> int:
    """A title as wide as the table looks like its header. A row of words further down gives it away."""
    last = records[-1][1]
    numeric = [column for column, cell in enumerate(last) if looks_numeric(cell)]
    plain = len(records[start][1]) == len(last) and not any(map(_starts_with_digit, records[start][1]))
    for index in range(start + 1, min(start + 10, len(records) - 1)):
        line, cells = records[index]
        if not numeric or (
            len(cells) == len(last) and all(looks_numeric(cells[column]) for column in numeric)
        ):
            break
        names = [
            cell for cell in cells if cell.strip().lower() not in NO_VALUE and not _starts_with_digit(cell)
        ]
        after_gap = line > records[index - 1][0] + 1
        if len(names) == filled_width(last) and (after_gap or not plain):
            return index
    return start


def _starts_with_digit(cell: str) -> bool:
    return cell.strip()[:1].isdigit() or looks_numeric(cell)


def _is_header(first: list[str], rest: list[list[str]], expected: Collection[str]) -> bool:
    if count_named(first, expected):
        return True
    if expected and all(name.removeprefix("column_").isdecimal() for name in expected):
        return False
    numeric = repeated = 0
    for column, cell in enumerate(cell.strip() for cell in first):
        below = [row[column].strip() for row in rest if column < len(row)]
        below = [text for text in below if text.lower() not in NO_VALUE]
        if cell.lower() in NO_VALUE:
            continue
        with_digits = sum(map(_starts_with_digit, below))
        if _starts_with_digit(cell):
            numeric += looks_numeric(cell)
        elif with_digits > 0.9 * len(below) > 0:
            return True
        else:
            repeated += cell in below
    if numeric:
        return not repeated and _counts_up(first) and not any(map(_counts_up, rest))
    return repeated < len(first) / 2


def _is_units(row: list[str], rest: list[list[str]]) -> bool:
    """Whether a row has no numbers, and words above columns of numbers."""
    if len(rest) < 2 or any(map(looks_numeric, row)):
        return False
    above = _above_numbers(row, rest)
    words = [
        cell
        for cell in above
        if cell.strip().lower() not in NO_VALUE and not re.search(r"\d[.,]|^\W*\d", cell)
    ]
    return len(above) > 1 and bool(words)


def _above_numbers(row: list[str], rest: list[list[str]]) -> list[str]:
    """The row's cells that have mostly numbers under them."""
    columns = zip(row, *rest[:20], strict=False)
    return [cell for cell, *below in columns if sum(map(looks_numeric, below)) > 0.7 * len(below)]


def _counts_up(cells: list[str]) -> bool:
    """Names such as 0, 1, 2 or 2021, 2022, 2023."""
    numbers = [int(cell) for cell in cells if cell.strip().isdecimal() and len(cell) < 10]
    steps = {after - before for before, after in pairwise(numbers)}
    enough = 2 if all(1900 < number < 2100 for number in numbers) else 3
    return len(numbers) == sum(map(looks_numeric, cells)) >= enough and len(steps) == 1 and min(steps) > 0


def _row_names(rows: list[list[str]]) -> bool:
    """R writes each row's name first, and no name for that column."""
    return len(rows) > 2 and len({cells[0] for cells in rows}) == len(rows)
