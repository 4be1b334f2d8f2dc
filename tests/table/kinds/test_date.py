import numpy as np
import pandas as pd
import pytest

from tui_nn.settings import InputError
from tui_nn.table import new_totals, write_dates

DAYS = pd.date_range("2024-01-01", periods=200)


@pytest.mark.parametrize("dtype", [str, int])
def test_yyyymmdd_is_a_date(values, dtype):
    assert values(DAYS.strftime("%Y%m%d").astype(dtype)) == ("date", DAYS.tolist())


def test_other_numbers_of_eight_digits_are_not(values):
    assert values([20_240_101 + 37 * step for step in range(50)])[0] == "number"


def test_a_serial_is_a_date_only_under_a_dates_name(prepared, frame, random):
    steps = random.permutation(200)
    dataset = prepared(frame.assign(due_date=45292 + steps, salary=45292 + steps))
    assert dataset.values.due_date.tolist() == DAYS[steps].tolist()
    assert dataset.inputs["salary"] == "number"


@pytest.mark.parametrize("cell", [45322, 20240131, 1706659200, 1706659200000, "31 Jan 2024"])
def test_a_known_date_may_come_as_a_number(trained, frame, cell):
    model = trained(frame.assign(sown=DAYS))
    assert model.read(frame[:1].assign(sown=cell)).sown[0] == pd.Timestamp("2024-01-31")


@pytest.mark.parametrize("as_text", [True, False])
@pytest.mark.parametrize(("zone", "offset"), [("Asia/Tokyo", "+09:00"), ("America/New_York", "-04:00")])
def test_times_with_zones_keep_their_days_and_their_zone(prepared, frame, zone, offset, as_text):
    times = pd.Series(DAYS.tz_localize(zone))
    dataset = prepared(frame.assign(t=times.astype(str) if as_text else times))
    assert dataset.values.t.tolist() == DAYS.tolist()
    written = write_dates(dataset.values.t.to_numpy()[-1:], dataset.readings["t"].zone)
    assert written == [f"2024-07-18 00:00:00{offset}"]


def test_the_same_instant_in_another_zone_reads_alike(trained, frame):
    rows = frame.assign(t=DAYS.tz_localize("Asia/Tokyo"))
    assert trained(rows).read(rows.assign(t=rows.t.dt.tz_convert("UTC"))).t.tolist() == DAYS.tolist()


def test_the_first_version_of_the_rules_keeps_utc(prepared, frame):
    dataset = prepared(frame.assign(t=DAYS.tz_localize("Asia/Tokyo")), reading_version=1)
    assert dataset.values.t[0] == pd.Timestamp("2023-12-31 15:00")


@pytest.mark.parametrize("clock", ["%H:%M", "%H.%M.%S"])
def test_a_date_and_a_time_make_one_moment(prepared, trained, frame, clock):
    hours = pd.date_range("2024-03-10", periods=200, freq="h")
    rows = frame.assign(day=hours.strftime("%d/%m/%Y"), time=hours.strftime(clock))[::-1]
    dataset = prepared(rows, order="day")
    assert dataset.time.tolist() == hours[::-1].tolist()
    assert dataset.ignored == {"time": "the time of day of 'day'"}
    model = trained(rows, {"data.order": "day", "data.lags": 0})
    assert model.read(rows).day.tolist() == hours[::-1].tolist()
    with pytest.raises(InputError, match="absent: 'time'"):
        model.predict(rows.drop(columns="time"))


def test_a_total_row_is_no_case_but_a_level_named_average_is(trained, read, frame):
    rows = frame[["colour", "a", "b", "y"]].replace({"colour": {"green": "Average"}})
    encoder = trained(rows).encoder
    for label, is_total in (("Total", True), ("Average", False)):
        table = read(f"colour,a,b\nred,1,2\nblue,2,3\n{label},3,5\n")
        assert np.array_equal(new_totals(table, encoder), [False, False, is_total])
