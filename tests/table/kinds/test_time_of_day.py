from datetime import time

import numpy as np
import pandas as pd
import pytest

from tui_nn.settings import Scaling
from tui_nn.table.kinds.time_of_day import TimeInput


@pytest.mark.parametrize(
    "cells",
    [
        ["03:25", "18:00", "00:00"],
        ["3:25:00", "18:00:00.0", "24:00:00"],
        ["3:25 AM", "6 pm", "12:00 a.m."],
        ["03.25.00", "18.00.00", "00.00.00"],
        [time(3, 25), time(18), time()],
    ],
)
def test_times_are_seconds_since_midnight(values, cells):
    assert values(cells) == ("time", [12300, 64800, 0])


@pytest.mark.parametrize("cells", [[330, 1800], [3.5, 18], [3.5 / 24, 0.75], [12600, 64800]])
def test_listed_numbers_are_times_by_their_size(values, cells):
    assert values(cells, times="c") == ("time", pytest.approx([12600, 64800]))


def test_dotted_dates_are_not_times(values):
    assert values(["10.05.24", "13.06.23", "01.01.22"])[0] == "date"


def test_a_time_wraps_round_at_midnight(learnt, random):
    minutes = random.integers(0, 1440, 400)
    effect = 10 * np.cos(2 * np.pi * minutes / 1440)
    clock = [f"{minute // 60:02}:{minute % 60:02}" for minute in minutes]
    model = learnt(pd.DataFrame({"start": clock, "y": effect + random.normal(size=400)}))
    late, early, noon = model.predict(pd.DataFrame({"start": ["23:59", "00:01", "12:00"]})).y_predicted
    assert (late, noon) == pytest.approx((10, -10), abs=1)
    assert late == pytest.approx(early, abs=0.2)


def test_a_rule_names_a_stretch_that_passes_midnight():
    night = np.arange(-2 * 3600, 3600 + 1, 60.0) % 86400
    part = TimeInput.fit("t", night, Scaling(), None)
    features = np.empty((len(night), part.width), np.float32)
    part.encode({"t": night}, features)
    start, end = part.condition(features.min(axis=0), features.max(axis=0)).removeprefix("t ").split(" to ")
    assert "21:55" < start <= "22:00"
    assert "01:00" <= end < "01:05"
