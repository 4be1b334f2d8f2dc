"""Time bulk prediction from a frame, beside scikit-learn with networks of the same sizes.

    python benchmarks/bulk.py

Each side starts from the frame and ends at the ensemble's mean, on all cores. Ours also names unfamiliar
values and, for classes, decides and votes. scikit-learn computes in the frame's type, float32 being its best.
"""

import time
import warnings
from functools import partial

import numpy as np
import pandas as pd
from features import heading, line, seconds
from sklearn.compose import make_column_transformer
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import tui_nn

NETWORKS = [(1, [100]), (16, [32]), (8, [128, 128]), (100, [8])]
TABLES = {
    "500,000 × 20": {},
    "in float64": {"dtype": np.float64},
    "4 as text": {"columns": 16, "texts": 4},
    "3 classes": {"classes": 3},
    "50,000 × 300": {"rows": 50_000, "columns": 300},
}


def generate(rows=500_000, columns=20, dtype=np.float32, texts=0, classes=0):
    """New rows, and a target for the first few."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(rows, columns)).astype(dtype)).add_prefix("x")
    for place in range(texts):
        frame[f"text{place}"] = random.choice(["north", "south", "east", "west"], rows)
    y = (np.sin(frame.x0) + frame.x1 * frame.x2).head(500)
    return frame, pd.qcut(y, classes, labels=False).map("class {}".format) if classes else y


def ours(known, y, members, hidden):
    chosen = {"preset": "plain", "stopping.max_epochs": 2, "ensemble.members": members, "mlp.hidden": hidden}
    return tui_nn.train(known.assign(y=y), "y", chosen).predict


def theirs(known, y, members, hidden):
    encoder = StandardScaler()
    if texts := list(known.select_dtypes("str")):
        one_hot = OneHotEncoder(sparse_output=False, dtype=np.float32)
        encoder = make_column_transformer((one_hot, texts), remainder=encoder)
    x, classes = encoder.fit_transform(known), y.dtype == "str"
    kind = MLPClassifier if classes else MLPRegressor
    with warnings.catch_warnings(action="ignore"):  # Two epochs do not converge.
        networks = [kind(hidden_layer_sizes=hidden, max_iter=2).fit(x, y) for _ in range(members)]

    def predict(frame):
        x = encoder.transform(frame)
        return np.mean([each.predict_proba(x) if classes else each.predict(x) for each in networks], axis=0)

    return predict


def timed(side, frame, y, network):
    predict = side(frame.head(len(y)), y, *network)
    time.sleep(0.3)  # BLAS's threads spin for a while after their work, and would slow the other side.
    return seconds(partial(predict, frame), 7 if network[0] == 1 else 2)


if __name__ == "__main__":
    heading("times as fast (our seconds)", *(f"{n} × {'+'.join(map(str, sizes))}" for n, sizes in NETWORKS))
    for name, shape in TABLES.items():
        frame, y = generate(**shape)
        pairs = ([timed(side, frame, y, network) for side in (ours, theirs)] for network in NETWORKS)
        line(name, *(f"{peer / own:.1f} ({own:.3f})" for own, peer in pairs))
