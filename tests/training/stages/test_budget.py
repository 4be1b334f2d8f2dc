"""One limit on time, epochs and memory for a whole training."""

from itertools import count
from types import SimpleNamespace

import pytest

from tui_nn.engine import rounds
from tui_nn.settings import InputError
from tui_nn.table import limits
from tui_nn.training import coordinator
from tui_nn.training.stages import stage

ENDLESS = {"preset": "spss"} | {
    f"stopping.{rule}": "off" for rule in ("patience", "max_epochs", "min_change", "min_error_ratio")
}


@pytest.mark.parametrize("epochs", [1, 2, 9])
def test_a_search_and_its_training_share_the_epochs(learn, epochs):
    training = learn("height", ENDLESS | {"stopping.max_epochs": epochs}).report["training"]
    assert (training["epochs"], training["stopped_by"]) == (epochs, "max_epochs")
    assert 0 < training["kept_epoch"] <= epochs


@pytest.mark.parametrize(
    ("chosen", "min_stages"),
    [({}, 2), ({"ensemble.prune": True}, 3), ({"ensemble.prune": True, "stopping.max_epochs": 10**6}, 2)],
)
def test_all_stages_share_the_minutes(begin, run, monkeypatch, chosen, min_stages):
    ticks = count()
    clock = SimpleNamespace(perf_counter=lambda: next(ticks) / 10)
    for module in (rounds, stage, coordinator):
        monkeypatch.setattr(module, "time", clock)
    monkeypatch.setattr(stage, "MIN_ROUND_SECONDS", 1e-4)
    monkeypatch.setattr(stage, "MAX_ROUND_SECONDS", 1e-3)
    chosen = ENDLESS | {"stopping.max_minutes": 1, "mlp.optimizer": "adam", "mlp.batch": "full"} | chosen
    events = []
    model, _ = run(begin("height", chosen), on_progress=events.append)
    assert len({event.stage for event in events}) >= min_stages
    assert 30 < model.report["training"]["seconds"] < 65


@pytest.mark.parametrize(
    "chosen", [{"ensemble.members": 50_000}, {"preset": "spss", "ensemble.members": 10**6}]
)
def test_memory_is_checked_for_the_whole_ensemble_before_it_starts(begin, monkeypatch, chosen):
    monkeypatch.setattr(limits, "memory_limit", lambda: 3 * 10**9)
    with pytest.raises(InputError, match=f"{chosen['ensemble.members']:,} networks"):
        begin("height", chosen)
