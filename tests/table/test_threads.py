from itertools import count, islice

import pandas as pd

from tui_nn import threads


def test_results_keep_their_order_and_few_items_are_taken_early():
    items = count()
    assert list(islice(threads.ahead(str, items), 50)) == list(map(str, range(50)))
    assert next(items) <= 50 + threads.MAX_THREADS


def test_columns_read_on_threads_give_the_same_predictions(trained, frame, monkeypatch):
    new = frame.assign(a=frame.a * 3, colour=frame.colour.replace("red", "pink"))
    plain = trained(frame).predict(new)
    monkeypatch.setattr(threads, "LONG", 0)
    pd.testing.assert_frame_equal(trained(frame).predict(new), plain, check_exact=True)
    assert set(plain["unfamiliar"]) == {"", "a", "colour", "a; colour"}
