import numpy as np
import pandas as pd
import pytest

from tui_nn.settings import InputError, resolve
from tui_nn.table import Encoder

DAYS = pd.Series(pd.date_range("2023-01-01", periods=200, freq="3D", unit="us"))


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d.%m.%y",
        "%d-%b-%Y",
        "%B %d, %Y",
        "%Y-%m-%dT00:00:00Z",
        "%m/%d/%Y 12:00 AM",
    ],
)
def test_a_form_of_date(prepared, frame, form):
    dataset = prepared(frame.assign(day=DAYS.dt.strftime(form)))
    assert dataset.inputs["day"] == "date"
    assert dataset.values["day"].equals(DAYS)


def test_months_quarters_zones_and_impossible_days(prepared, frame):
    texts = ["2024-03", "2024Q2", "2024-03-01 13:30+02:00", "2023-02-30"]
    dataset = prepared(frame.assign(day=texts * 50), dates="day")
    assert dataset.values["day"][:3].astype(str).str[:16].tolist() == [
        "2024-03-01 00:00",
        "2024-04-01 00:00",
        "2024-03-01 13:30",
    ]
    assert "'2023-02-30' on row 4" in dataset.warnings[0]


def test_dates_that_are_ambiguous_throughout_need_the_setting(prepared, frame):
    frame["day"] = ["01/02/2024", "03/04/2024"] * 100
    with pytest.raises(InputError, match=r"'01/02/2024'.*data\.date_order"):
        prepared(frame)
    assert prepared(frame, date_order="day_first").values["day"][0] == pd.Timestamp("2024-02-01")
    assert prepared(frame, date_order="month_first").values["day"][0] == pd.Timestamp("2024-01-02")


def test_a_date_is_not_a_target(prepared, frame):
    with pytest.raises(InputError, match="holds dates"):
        prepared(frame.assign(y=DAYS))


def test_a_time_column_of_digits_is_read_as_dates(prepared, frame):
    assert prepared(frame.assign(day=DAYS.dt.strftime("%Y%m%d")), order="day").time.equals(DAYS)


def test_a_date_gives_a_trend_and_seasons(prepared, frame):
    encoder = Encoder.fit(prepared(frame[["y"]].assign(day=DAYS)), resolve({}))
    x = encoder.encode(pd.DataFrame({"day": pd.to_datetime(["2023-03-01", "2023-08-30", "2024-03-01"])}))
    assert np.all(np.diff(x[:, -1]) > 0)
    assert np.allclose(x[0, :-1], x[2, :-1], atol=0.02)
    assert not np.allclose(x[0, :-1], x[1, :-1], atol=0.5)
