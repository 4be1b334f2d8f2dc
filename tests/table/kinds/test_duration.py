import numpy as np
import pandas as pd
import pyreadstat
import pytest

from tui_nn.table.columns.clock import write_durations


@pytest.mark.parametrize(
    "cells",
    [
        ["0:56:15", "26:00:00", "-0:00:09"],
        ["0 days 00:56:15", "1 day, 2:00:00", "-1 days +23:59:51"],
        ["PT56M15S", "P1DT2H", "-PT9S"],
        ["56m 15s", "1 day 2 hours", "-9 s"],
    ],
)
def test_durations_are_seconds(values, cells):
    assert values(cells) == ("duration", [3375, 93600, -9])


def test_short_clocks_are_durations_unless_they_are_named_as_times(prepared, frame):
    cells = write_durations(np.arange(200) * 50.0)
    dataset = prepared(frame.assign(c=cells, start=cells))
    assert (dataset.inputs["c"], dataset.inputs["start"]) == ("duration", "time")


def test_beside_three_parts_two_are_minutes_and_seconds(values):
    assert values(["59:30", "1:02:10"]) == ("duration", [3570, 3730])


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
def test_a_frames_timedelta_is_seconds_in_any_unit(prepared, frame, unit):
    took = pd.to_timedelta(frame.index % 7 * 90, "s").astype(f"timedelta64[{unit}]")
    dataset = prepared(frame.assign(c=took))
    assert (dataset.inputs["c"], dataset.values.c[:3].tolist()) == ("duration", [0, 90, 180])


def test_a_target_is_a_number_and_is_written_as_a_duration(learnt, frame):
    seconds = (7200 + 1800 * frame.a).round()
    model = learnt(frame.assign(a=frame.a + frame.b / 100, y=write_durations(seconds)))
    predictions = model.predict(pd.DataFrame({"a": [1], "b": [0], "colour": ["red"]}))
    assert predictions.y_predicted[0] == pytest.approx(9000, abs=60)
    assert model.encoder.as_written(predictions).y_predicted[0][:5] in ("2:29:", "2:30:")


def test_spss_durations_pass_a_day_and_keep_their_missing_code(prepared, frame, tmp_path):
    stays = [-9.0, 1800.5, 200_000.0, 90_000.0] * 50
    options = {"variable_format": {"c": "TIME11.2"}, "missing_ranges": {"c": [-9]}}
    pyreadstat.write_sav(frame.assign(c=stays), tmp_path / "stays.sav", **options)
    dataset = prepared(tmp_path / "stays.sav")
    assert dataset.inputs["c"] == "duration"
    np.testing.assert_equal(dataset.values.c[:4].tolist(), [np.nan, 1800.5, 200_000, 90_000])
