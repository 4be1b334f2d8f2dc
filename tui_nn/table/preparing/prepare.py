"""From a table and settings to a dataset: roles, kinds, the split and the guards."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from tui_nn.progress import OnProgress, no_progress, split_progress
from tui_nn.settings import Data, Settings
from tui_nn.table.cells import Mask, Rows, Table
from tui_nn.table.dataset import Dataset
from tui_nn.table.expressions.derivation import Derivation
from tui_nn.table.limits import check_memory
from tui_nn.table.preparing.moments import find_moment, with_moments
from tui_nn.table.preparing.remarks import blanked_cells, column_notes, sample_warnings, unread_cells
from tui_nn.table.preparing.roles import with_table_names
from tui_nn.table.preparing.schema import SchemaInference
from tui_nn.table.read import Source, read_table
from tui_nn.table.splitting.cases import Cases, check_enough, read_weights, totals_rows
from tui_nn.table.splitting.split import listed_rows, split_rows, splitter_for
from tui_nn.table.time.layout import find_layout, for_series
from tui_nn.table.time.timeline import as_series, read_times


def prepare(
    table: Table,
    settings: Settings,
    samples: Mapping[str, Rows] | None = None,
    on_progress: OnProgress = no_progress,
) -> Dataset:
    """The table made ready for training. `samples` (train, validation, test) replaces the settings' split."""
    on_drafting, on_checking = split_progress(on_progress, 9, 1)
    dataset = draft(table, settings, samples, on_drafting)
    on_checking(0)
    check_enough(dataset, settings)
    return replace(dataset, warnings=[*dataset.warnings, *sample_warnings(dataset)])


def read_dataset(source: Source, settings: Settings, on_progress: OnProgress) -> Dataset:
    """Read a table and prepare it."""
    on_reading, on_preparing = split_progress(on_progress, 2, 3)
    return prepare(
        read_table(source, settings.data, on_progress=on_reading), settings, on_progress=on_preparing
    )


def draft(
    table: Table, settings: Settings, samples: Mapping[str, Rows] | None, on_progress: OnProgress
) -> Dataset:
    """The work of `prepare`, without its check that enough rows and inputs are left to train on."""
    _, on_split, on_inputs, on_leaks = split_progress(on_progress, 1, 4, 9, 6)
    check_memory(table.size + 16 * len(table) * len(table.names), "The table and its values")

    # Add the derived columns, leave out rows, and find the time order and any series.
    derivation = Derivation.fit(table, settings.data)
    table = derivation.apply(table)
    settings = with_table_names(table, settings)
    data = settings.data
    if moment := find_moment(table, data):
        table = with_moments(table, moment)
    cases = _cases(table, data, derivation)
    if times := read_times(table, data):
        times = replace(times, reading=moment or times.reading)
    time = times.parsed.values if times else None
    if layout := find_layout(table, settings, time, cases.kept):
        settings = for_series(table, settings, layout, cases.kept)

    # Read the targets, and split the labelled rows into samples.
    columns = SchemaInference(table, settings, time_column=moment.time_column if moment else "")
    targets = columns.read_targets(np.flatnonzero(cases.kept))
    on_split(0)
    if time is not None:
        cases.exclude(pd.isna(time), "no time")
    order = np.arange(len(table)) if time is None else np.argsort(time, kind="stable")
    timeline = order[cases.kept[order]]
    labelled = cases.kept & columns.labelled(targets)
    splitter = splitter_for(table, settings, columns.values[next(iter(targets))], time)
    cases.assign(samples or split_rows(table, settings, splitter, np.flatnonzero(labelled)), labelled)
    weights = read_weights(table, data.weight, cases) if data.weight and settings.model == "mlp" else None

    # Read the inputs and run the guards. The split comes first, so that test rows steer neither.
    test = cases.samples["test"]
    # Given samples lack the rows whose targets were read as missing in an earlier preparation. Those targets
    # must be read as missing again, or they would become lags.
    unused = np.flatnonzero(labelled & ~cases.kept) if samples else test[:0]
    targets = columns.blank_target_codes(targets, np.concatenate([cases.samples["train"], unused]))
    cases.unlabel(labelled & ~columns.labelled(targets))
    columns.read_inputs(targets, cases.samples["train"], times, splitter.subject, on_inputs)
    columns.ignored |= derivation.leaks(columns.inputs(targets), [*targets, *data.targets], data.keep)
    if not (layout and layout.keys):  # One series may rightly be far larger than all the others.
        columns.blank_wild_targets(targets, cases.samples | {"unused": unused})
    cases.unlabel(labelled & ~columns.labelled(targets))
    labelled &= columns.labelled(targets)
    removed = {name: int(pd.isna(columns.values[name])[test].sum()) for name in targets}
    columns.drop_leaks(targets, cases.samples["train"], splitter.subject, on_leaks)
    inputs = columns.inputs(targets)
    if data.missing == "drop":
        for cause, rows in columns.missing(inputs).items():
            cases.exclude(rows & labelled, cause)

    # Gather the notes and warnings about the columns that are used.
    used = {name: column for name, column in columns.inferred.items() if name not in columns.ignored}
    notes = list(table.notes)
    for name, column in used.items():
        notes += column_notes(column, name in targets, name in columns.blanked)
        columns.warnings += unread_cells(table, name, column.reading.kind, column.parsed.unread & cases.kept)
        for cause, cells in columns.blanked.get(name, []):
            columns.warnings.append(blanked_cells(table, name, cause, cells))
    dataset = Dataset(
        table=table,
        values=pd.DataFrame({name: columns.values[name] for name in (*inputs, *targets)}, copy=False),
        inputs=inputs,
        targets=targets,
        ignored={name: columns.ignored[name] for name in table.names if name in columns.ignored},
        warnings=columns.warnings,
        notes=notes,
        samples=cases.samples,
        excluded=cases.excluded,
        weights=weights,
        label=data.label or None,
        order=order,
        timeline=timeline,
        time=None if time is None else pd.Series(time, name=data.order),
        readings={name: column.reading for name, column in used.items()},
        reasons={name: column.reason for name, column in columns.inferred.items()},
        one_hot=data.targets if data.one_hot else [],
        series=None,
        splitter=splitter,
        derivation=derivation,
        removed_test_rows={name: count for name, count in removed.items() if count},
    )
    return as_series(dataset, settings, cases, times, layout, lambda _: on_progress(1))


def _cases(table: Table, data: Data, derivation: Derivation) -> Cases:
    """The rows, less those that the settings leave out."""
    cases = Cases(len(table))
    listed = listed_rows(data.exclude_rows, len(table), "data.exclude_rows")
    cases.exclude(listed, "listed in data.exclude_rows")
    cases.exclude(~derivation.kept(table), "left out by data.filter")
    if data.skip_totals:
        cases.exclude(_totals_of_each_file(table), "totals, by data.skip_totals")
    return cases


def _totals_of_each_file(table: Table) -> Mask:
    if table.origins is None:
        return totals_rows(table)
    files = (table.take(np.flatnonzero(table.origins == origin)) for origin in np.unique(table.origins))
    return np.concatenate([totals_rows(file) for file in files])
