import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tui_nn
from tui_nn.analysis.explain.permutation import PlainSwapper, swappers

TRAIN = """
import pandas as pd, tui_nn
rows = pd.read_csv("rows.csv")
model = tui_nn.train(rows, "y", {"model": "ridge"})
model.save("ridge.tuinn")
model.predict(rows).to_csv("trained.csv")
"""
USE = """
import numpy as np, pandas as pd, pytest, tui_nn
from pathlib import Path
from tui_nn.analysis.explain.importance import importance
from tui_nn.exporting.files import export
from tui_nn.progress import no_progress
from tui_nn.reporting.architecture import shape
rows, model = pd.read_csv("rows.csv"), tui_nn.load("ridge.tuinn")
model.predict(rows).to_csv("loaded.csv")
assert "ridge" in shape(model)[0]
assert importance(model, model.read(rows), "all", np.arange(200), no_progress).shares["signal"] > 0.99
for path in Path("ridge.onnx"), Path("ridge.csv"):
    with pytest.raises(tui_nn.InputError, match="This kind of model cannot be exported"):
        export(model, path, no_progress)
    assert not path.exists()
"""


def test_a_new_kind_takes_one_file_and_one_line(tmp_path):
    package = shutil.copytree(Path(tui_nn.__file__).parent, tmp_path / "tui_nn")
    shutil.copy(Path(__file__).with_name("toy_kind.py"), package / "engine/ridge.py")
    with (package / "settings/member_kinds.py").open("a") as table:
        table.write('MEMBER_KINDS["ridge"] = MemberKind("tui_nn.engine.ridge")\n')
    rows = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 2)), columns=["signal", "noise"])
    rows["y"] = 3 * rows.signal + np.random.default_rng(1).normal(0, 0.3, 200)
    rows.to_csv(tmp_path / "rows.csv", index=False)

    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    for program in TRAIN, USE:  # Two processes, so that the model is loaded by one that never trained.
        subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=environment, check=True)

    loaded = pd.read_csv(tmp_path / "loaded.csv")
    pd.testing.assert_frame_equal(loaded, pd.read_csv(tmp_path / "trained.csv"))
    np.testing.assert_allclose(loaded.y_predicted, 3 * rows.signal, atol=0.3)


@pytest.mark.parametrize("chosen", [{}, {"mlp.embedding": "cosine"}, {"model": "sfam"}])
def test_each_kinds_shortcut_swaps_features_as_the_plain_way_does(learn, plants, chosen):
    frame = plants.assign(kind=pd.qcut(plants.light + plants.water, 3).astype(str))
    model = learn("kind", chosen | {"stopping.max_epochs": 2}, frame)
    own = model.encoder.encode(model.read(frame))
    donated = own[::-1]
    for stack in model.stacks:
        plain, shortcuts = PlainSwapper(stack, own, donated), swappers(stack, own, donated)
        for swapped in np.arange(0), np.array([1]), np.array([0, 2]):
            outputs = np.concatenate([each.outputs(swapped) for each in shortcuts])
            np.testing.assert_allclose(outputs, plain.outputs(swapped), atol=1e-5)
