"""Settings that turn a file into samples of encoded rows."""

from typing import Annotated, Literal

from tui_nn.settings.values import (
    Auto,
    Count,
    Name,
    Names,
    OneOrMore,
    RowRanges,
    Section,
    Share,
    Span,
    Switch,
    Text,
    Whole,
    Words,
    setting,
)

Codes = Annotated[
    dict[str, Annotated[list[float | str], OneOrMore]],
    Words('codes per column, such as {age = [99, "900..999"]}'),
]
Paths = Annotated[list[str], Words("a list of files")]
Ranges = Annotated[dict[str, Span], Words("[low, high] per column, such as {age = [0, 100]}")]
Expressions = Annotated[dict[str, str], Words('an expression per name, such as {family = "SibSp + Parch"}')]
Rescaling = Literal["standardized", "normalized", "adjusted_normalized", "none"]


class Data(Section):
    """How the table is read, and what each column is for."""

    path: Text | Paths = setting(
        "", "The table, or a list of files that make one table. In project.toml, relative to that file."
    )
    targets: Names = setting([], "The columns to predict. With none, one is proposed.")
    ignore: Names = setting([], "Columns that are not inputs.")
    keep: Names = setting([], "Columns to use as inputs even though they would be set aside.")
    categories: Names = setting([], "Columns to read as categories. A target listed here is classified.")
    numbers: Names = setting([], "Columns to read as numbers.")
    dates: Names = setting([], "Columns to read as dates.")
    texts: Names = setting([], "Columns to read as free text.")
    tags: Names = setting([], "Columns to read as lists of tags.")
    times: Names = setting([], "Columns to read as times of day.")
    durations: Names = setting([], "Columns to read as durations.")
    outputs: Whole = setting(0, "The last N columns are the targets.")
    one_hot: Switch = setting(False, "The targets are 0/1 columns of one class variable, named class.")
    label: Name = setting("", "The column that names each row.")
    weight: Name = setting("", "A column of row weights for training.", only="mlp")
    order: Name = setting("", "The time column. Rows are taken in its order.")
    lags: Auto | Whole = setting(
        "auto",
        "How many earlier values of the target become inputs. auto gives lags to a time series, and none "
        "to dated events. With 0, data.order only orders and splits the rows.",
    )
    series: Names = setting(
        [], "The columns that tell several series apart. With none, they are guessed where times repeat."
    )
    horizon: Auto | Whole = setting(
        0,
        "How many steps ahead a series is learnt and tested. auto follows its season. With 0, one series "
        "is learnt one step ahead from its lags alone, without smoothing.",
        only="mlp",
    )
    missing: Literal["impute", "drop"] = setting("impute", "Fill in a missing input, or leave its row out.")
    missing_codes: Codes = setting({}, "Values that stand for missing. They replace those the file declares.")
    detect_missing: Switch = setting(
        False, "Treat wild targets and undeclared missing codes, such as -999, as missing."
    )
    detect_codes: Switch = setting(False, "Read whole-number codes, such as a shop's, as categories.")
    user_missing: Literal["exclude", "include"] = setting(
        "exclude", "With include, missing codes are valid levels of categories and classes."
    )
    target_transform: Literal["auto", "log", "none"] = setting(
        "none", "Learn a number target's logarithm. Results stay in the target's own units.", only="mlp"
    )
    derive: Expressions = setting({}, "New columns, each worked out from the row's other columns.")
    filter: Text = setting("", "A condition, such as Fare > 0, for the rows to use. The others are excluded.")
    exclude_rows: RowRanges = setting([], "Rows to leave out.")
    skip_totals: Switch = setting(True, "Leave out last rows that are labelled as totals or averages.")
    sheet: Count | Text = setting("", "The workbook's sheet, by name or by number from 1.")
    table: Text = setting("", "The table or view of a SQLite file that has several.")
    separator: Auto | Text = setting("auto", "The character between the cells of a text file.")
    decimal: Literal["auto", ".", ","] = setting("auto", "The decimal mark.")
    header: Auto | Switch | Count = setting("auto", "Whether the file names its columns, or on which line.")
    encoding: Text = setting("utf-8", "The text file's encoding, such as cp1252 or utf-16.")
    date_order: Literal["auto", "day_first", "month_first"] = setting("auto", "How to read 01/02/2024.")
    reading_version: Literal[1, 2] = setting(
        1,
        "The rules by which cells are read. Every preset chooses 2. Runs of tui-nn 0.2 keep 1, which knows "
        "only numbers, categories and dates, reads 12% as 12, and turns times into UTC.",
    )


class Split(Section):
    """Which rows train, validate and test."""

    method: Literal["auto", "random", "ordered", "ranges", "column", "group"] = setting(
        "auto",
        "How rows are dealt into samples. auto follows a time column, a split column, row ranges or the "
        "file's counts, then what split.detect finds, and is otherwise random.",
    )
    detect: Switch = setting(
        False, "Let method auto find a date that the rows follow, or subjects that have several rows."
    )
    refit: Switch = setting(
        False, "After a split by time or by subject, train again on all labelled rows, for predicting."
    )
    test: Share = setting(0.2, "The share of rows that is scored at the end and steers nothing.")
    validation: Share = setting(
        0.0, "The share of rows that steers stopping and choices. With 0, each member holds back its own."
    )
    column: Name = setting("", "The group column, or the partition column (>0 train, 0 validation, <0 test).")
    train_rows: RowRanges = setting([], "The training rows of a split by ranges.")
    validation_rows: RowRanges = setting([], "The validation rows of a split by ranges.")
    test_rows: RowRanges = setting(
        [], "The test rows of a split by ranges. They may overlap the training rows."
    )


class Scaling(Section):
    """How numbers are scaled."""

    inputs: Literal["robust", Rescaling] = setting(
        "standardized",
        "How number inputs are scaled. robust uses the median and quartiles, and tames outliers. "
        "SFAM always normalizes.",
        only="mlp",
    )
    target: Rescaling = setting(
        "standardized",
        "How a number target is scaled. Sigmoid and tanh outputs use their own range.",
        only="mlp",
    )
    ranges: Ranges = setting({}, "Scaling ranges that replace the training rows' least and greatest values.")
    clip: Switch = setting(False, "Clip inputs to their scaling range.", only="mlp")
    min_level_share: Share = setting(
        0.0,
        "Among more than 64 levels, one with a smaller share of the rows has only its mean target.",
        only="mlp",
    )
