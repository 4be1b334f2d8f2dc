"""Stored runs keep their settings, columns and rows, whatever a later release would make of the table.

format_2_guesses was made by 0.2.1 from generated tables that are now read otherwise, and is never
regenerated. In each project, run 1 is finished, and run 2 is the same training, paused early.
"""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import tui_nn
from tui_nn.progress import no_progress
from tui_nn.project import Project
from tui_nn.settings import InputError, choices, resolve, values_of
from tui_nn.table import read_dataset
from tui_nn.training import Control, coordinator, preparation

HERE = Path(__file__).parent
SHORT = {"stopping.max_epochs": 3}
SWITCHES = ("data.detect_missing", "data.detect_codes", "split.detect", "split.refit", "mlp.skip")


@pytest.fixture(params=["guards", "stars", "part", "counts"])
def old(request, tmp_path):
    return Project.open(shutil.copytree(HERE / "format_2_guesses" / request.param, tmp_path / "old"))


def finished(run):
    assert run.train(lambda event: None)
    return run


def columns(model):
    return model.report["inputs"], {target.name: target.kind for target in model.encoder.targets}


def samples(holder):
    return {name: holder.samples[name].tolist() for name in ("train", "validation", "test")}


def predictions(run, data):
    return run.model().predict(data).filter(regex="predicted$|p_").astype(float)


def test_these_tables_are_now_prepared_otherwise(old):
    run = old.run(1)
    today = read_dataset(old.data_path, run.settings, no_progress)
    assert (today.inputs, today.targets, samples(today)) != (*columns(run.model()), samples(run.results()))


def test_a_paused_run_ends_like_the_one_that_was_never_paused(old):
    unbroken, resumed = old.run(1), finished(old.run(2))
    assert columns(resumed.model()) == columns(unbroken.model())
    assert samples(resumed.results()) == samples(unbroken.results())
    assert resumed.report["excluded"] == unbroken.report["excluded"]
    # Another processor may round float32 sums differently.
    assert_frame_equal(
        *(predictions(run, old.data_path) for run in (resumed, unbroken)), rtol=0.02, atol=0.02
    )


def test_descendants_keep_the_rows_and_the_encoding(old):
    first = old.run(1)
    child = finished(old.start(first.chosen | SHORT, from_run=1))
    grandchild = old.start(child.chosen, from_run=child.number)
    grandchild.train(lambda event: grandchild.send(Control("stop")))
    for run in (child, finished(old.run(grandchild.number))):
        assert columns(run.model()) == columns(first.model())
        assert samples(run.results()) == samples(first.results())
        assert not any(values_of(run.settings)[key] for key in SWITCHES)


def test_the_apps_own_reading_of_the_table_is_not_used_for_a_child(old):
    drafted = read_dataset(old.data_path, resolve(old.chosen), no_progress)
    child = finished(old.start(old.chosen | SHORT, from_run=1, dataset=drafted))
    assert samples(child.results()) == samples(old.run(1).results())


def test_a_final_refit_finds_the_old_run_and_keeps_its_columns(old, command):
    command("train", old.folder, "--final")
    first, final = old.run(1), old.run(3)
    assert (final.parent, final.final) == (1, True)
    assert columns(final.model()) == columns(first.model())
    assert samples(final.results())["train"] == sorted(np.concatenate([*samples(first.results()).values()]))


def test_python_trains_further_from_the_model_alone(old):
    parent = tui_nn.load(old.folder, 1)
    child = tui_nn.train(old.data_path, settings=SHORT, parent=parent)
    for model in (child, tui_nn.train(old.data_path, parent=child)):
        assert columns(model) == columns(parent)
        assert model.report["rows"] == parent.report["rows"]
        assert np.array_equal(model.fingerprint, parent.fingerprint)


@pytest.mark.parametrize("folder", ["format_1", "format_2"])
@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_the_frozen_presets_give_the_settings_that_the_model_stored(folder, number):
    run = Project.open(HERE / folder).run(number)
    model = run.model()
    resolved = values_of(run.settings) | model.lineage.found | {"data.path": ""}
    # Preset auto changed these between formats 1 and 2.
    changed = {"stopping.keep", "mlp.momentum", "ensemble.holdback"} if folder == "format_1" else set()
    assert {key for key, value in values_of(model.settings).items() if value != resolved[key]} <= changed


def test_a_new_run_outlasts_changes_to_presets_guards_kinds_and_splits(homes, quick, monkeypatch):
    monkeypatch.setattr(coordinator, "EVENT_SECONDS", 0)
    project = Project.open(homes)
    chosen = quick | {"mlp.embedding": "none", "mlp.optimizer": "adam", "stopping.max_epochs": 150}
    unbroken, paused = finished(project.start(chosen)), project.start(chosen)
    assert not paused.train(lambda event: paused.send(Control("stop")))

    prepare, preset = preparation.prepare, choices._preset

    def in_a_later_release(table, settings, *rest, **named):
        data = settings.data
        ignore = [*data.ignore, *({"town"} - set(data.keep))]
        table = replace(table, kinds={"age": "category"})
        return prepare(
            table, choices.with_values(settings, {"data.ignore": ignore, "seed": 9}), *rest, **named
        )

    monkeypatch.setattr(preparation, "prepare", in_a_later_release)
    monkeypatch.setattr(choices, "_preset", lambda name: preset(name) | {"split": {"test": 0.4}})
    resumed = finished(project.run(2))
    assert_frame_equal(resumed.model().predict(homes), unbroken.model().predict(homes), check_exact=True)
    child = finished(project.start(chosen | SHORT, from_run=1))
    assert child.settings.split.test == 0.2
    assert samples(child.results()) == samples(unbroken.results())


def test_a_child_cannot_change_the_split(old):
    with pytest.raises(InputError, match=r"split\.test cannot change"):
        old.start(old.chosen | {"split.test": 0.3}, from_run=1)
