from pathlib import Path

import pandas as pd
import pytest

import tui_nn
from tui_nn.project import predict_file


@pytest.fixture
def model(homes):
    return tui_nn.train(homes, "price", {"preset": "plain", "mlp.hidden": [4], "stopping.max_epochs": 1})


@pytest.mark.parametrize("name", ["many.csv", "many.parquet"])
def test_a_long_file_is_predicted_a_part_at_a_time(model, homes, name):
    rows = pd.read_csv(homes).replace({"Wem": "Hay"})
    many = pd.concat([rows] * 2000, ignore_index=True)
    many.to_csv(name, index=False) if name.endswith("csv") else many.to_parquet(name)
    so_far = []
    counts = predict_file(model, Path(name), Path("out.parquet"), so_far.append)
    assert so_far == pytest.approx(sorted(so_far))
    assert any(0.2 < share < 0.8 for share in so_far)
    assert (so_far[-1], counts.rows) == (pytest.approx(1), len(many))
    assert counts.unfamiliar == {"town": (many["town"] == "Hay").sum()}
    found = pd.read_parquet("out.parquet")["price_predicted"]
    assert found.tail(200).tolist() == pytest.approx(model.predict(rows)["price_predicted"])


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.parquet"])
def test_a_cancelled_prediction_leaves_no_file(model, homes, name):
    def cancel(share):
        if share > 0.5:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        predict_file(model, homes, Path(name), cancel)
    assert list(Path().iterdir()) == [homes]
