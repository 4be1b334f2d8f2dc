import numpy as np
import pytest

from tui_nn.settings import InputError


def test_files_of_any_form_make_the_same_table_as_one(prepared, frame, tmp_path):
    frame["day"] = np.datetime64("2024-01-01") + frame.index.to_numpy() % 28 * np.timedelta64(1, "D")
    paths = [tmp_path / name for name in ("a.csv", "b.csv", "c.parquet")]
    frame[:70].to_csv(paths[0], index=False, date_format="%d/%m/%Y")
    second = frame[70:140].iloc[:, ::-1].rename(columns=str.upper).assign(extra=1)
    second.to_csv(paths[1], index=False, sep=";", decimal=",", date_format="%m/%d/%Y")
    frame[140:].to_parquet(paths[2])
    dataset = prepared(paths)
    assert dataset.values.equals(prepared(frame).values)
    assert "b.csv: columns that a.csv lacks are left out: extra." in dataset.notes
    assert [dataset.table.place(row) for row in (70, 141)] == ["line 2 of b.csv", "row 2 of c.parquet"]


def test_each_files_total_row_is_left_out(prepared, saved):
    rows = "name,y\n" + "".join(f"{'ab'[row % 2]},{row}.5\n" for row in range(9)) + "Total,40.5\n"
    dataset = prepared([saved(rows, "jan.csv"), saved(rows, "feb.csv")])
    assert dataset.excluded == {"totals, by data.skip_totals": 2}


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("x,z\n1,2\n", "feb.csv", r"feb\.csv lacks a column of jan\.csv: 'y'"),
        ("x,y\n1,2\n3,4\n5\n6,7\n", "feb.csv", r"feb\.csv: Line 4"),
        ("x,y\n1,2\n", "jan.csv", "listed twice"),
    ],
)
def test_a_file_that_does_not_fit_is_named(read, saved, content, name, message):
    with pytest.raises(InputError, match=message):
        read([saved("x,y\n1,2\n", "jan.csv"), saved(content, name)])
