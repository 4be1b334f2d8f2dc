import pytest

from tui_nn.samples import SAMPLES
from tui_nn.settings import from_toml, resolve
from tui_nn.table import prepare, read_table


@pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)
def test_a_sample_is_ready_to_train_and_credited(sample):
    settings = resolve(from_toml((sample.project / "project.toml").read_text()))
    assert (sample.project / settings.data.path).resolve() == sample.data
    dataset = prepare(read_table(sample.data, settings.data), settings)
    assert not dataset.warnings
    assert (
        f"`{sample.data.name}` | {len(dataset.table):,} |" in (sample.data.parent / "README.md").read_text()
    )
