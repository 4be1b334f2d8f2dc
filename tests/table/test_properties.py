import csv
import io
from contextlib import suppress

import numpy as np
import pandas as pd
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tui_nn.settings import InputError, resolve
from tui_nn.table import Encoder, prepare, profile
from tui_nn.table.columns.numbers import read_numbers

seeded = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
WORDS = st.sampled_from(
    ["Oslo", "New York", "a, b", "x;y", 'say "hi"', "NA", "Köln", "two\nlines", "007", ""]
)
NUMBERS = st.integers(-(10**7), 10**7).map(lambda cents: cents / 100)


@seeded
@given(
    rows=st.lists(st.tuples(NUMBERS, WORDS, NUMBERS | st.none()), min_size=1, max_size=12),
    marks=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", "|.", ",,"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    end=st.sampled_from(["\n", "\r\n", "\n\n"]),
    above=st.sampled_from(["", "\ufeff", "Survey\n\n"]),
    spare=st.sampled_from([[], [""]]),
    thousands=st.sampled_from(["", ","]),
)
def test_a_table_in_an_ordinary_form_reads_back_the_same(
    read, rows, marks, quoting, end, above, spare, thousands
):
    def typed(number):
        text = "" if number is None else f"{number:{thousands}.2f}"
        return text.translate(str.maketrans(".,", ",.")) if marks[1] == "," else text

    text = io.StringIO()
    writer = csv.writer(text, delimiter=marks[0], quoting=quoting, lineterminator=end)
    writer.writerow(["size", "home town", "y", *spare])
    writer.writerows([typed(size), town, typed(y), *spare] for size, town, y in rows)
    table = read(above + text.getvalue())
    sizes, towns, ys = zip(*rows, strict=True)
    assert table.names == ["size", "home town", "y"]
    assert table.text("home town", slice(None)) == list(towns)
    for name, numbers in (("size", sizes), ("y", ys)):
        np.testing.assert_array_equal(
            read_numbers(table.columns[name], table.decimal, name)[0], np.array(numbers, float)
        )


def test_predictions_depend_on_no_order_and_no_other_row(trained, frame, saved):
    frame["code"] = ["01", "2", "x", ""] * 50
    frame["day"] = ["03/04/2024", "25/12/2023", "", "01/02/2024", "05/06/2024"] * 40
    model = trained(frame)
    whole = model.predict(frame)

    @settings(seeded, max_examples=30)
    @given(st.lists(st.integers(0, 199), min_size=1, max_size=5), st.permutations(list(frame)))
    def check(rows, columns):
        part = model.predict(saved(frame.loc[rows, columns].to_csv(index=False)))
        pd.testing.assert_frame_equal(part, whole.loc[rows].reset_index(drop=True), atol=1e-5)

    check()


PIECES = st.sampled_from(
    [*'1230.,;\t "\n\n\r-e%?aA', "NA", "1e999", "2024-01-31", "1/2/24", "\n1,2", "\n3,x", "{", "@data\n"]
)


@settings(seeded, max_examples=300)
@given(
    content=st.binary(max_size=200)
    | st.lists(PIECES, max_size=80).map(lambda pieces: "".join(pieces).encode()),
    suffix=st.sampled_from([".csv"] * 7 + [".gz", ".xlsx", ".xls", ".ods", ".parquet", ".sav", ".arff"]),
)
def test_arbitrary_bytes_give_a_table_or_a_message(read, saved, content, suffix):
    chosen = resolve({"split.test": 0})
    with suppress(InputError):
        table = read(saved(content, f"table{suffix}"))
        assert len(profile(table, chosen)) == len(table.names)
        dataset = prepare(table, chosen)
        assert np.isfinite(Encoder.fit(dataset, chosen).encode(dataset.values)).all()
