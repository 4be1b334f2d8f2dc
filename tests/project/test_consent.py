"""A project that someone else sent names a cluster."""

import shutil
from pathlib import Path

import pytest

import tui_nn
from tui_nn.project import Project, allow_cluster, consent, is_allowed
from tui_nn.training.parallel import cluster


@pytest.fixture
def sent(homes, quick, stranger):
    """Its settings name the cluster, as do its finished run 1 and its paused run 2."""
    project = Project.open(homes)
    project.start(quick).train(lambda event: None)
    project.start(quick)
    for file in project.folder.rglob("*.toml"):
        file.write_text(f'cluster = "{stranger.address}"\n{file.read_text()}')
    return project.folder


@pytest.mark.parametrize(
    "words",
    [
        "train",
        "train --detach",
        "train --from-run 1",
        "train --final",
        "train --resume",
        "train --resume --detach",
        "validate",
    ],
)
def test_its_address_is_refused_and_never_called(sent, stranger, command, words):
    assert stranger.address in command(*words.split(), sent, status=2).err
    assert not stranger.called()
    assert [run.status for run in Project.open(sent).runs()] == ["finished", "paused"]


def test_it_can_be_trained_here(sent, stranger, command, homes):
    command("train", sent, "--resume", "--final", "--cluster", "")
    tui_nn.train(homes, parent=tui_nn.load(sent, 1))
    assert [run.status for run in Project.open(sent).runs()] == ["finished"] * 3
    assert not stranger.called()


def test_finishing_its_paused_run_needs_no_cluster(sent, stranger, command):
    assert "Run 2 is finished" in command("stop", sent, "--finish").err
    assert not stranger.called()


def test_a_flag_agrees_to_one_address_for_one_folder(sent, stranger, command, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    command("train", sent, "--cluster", stranger.address, status=2)  # It is no scheduler.
    assert stranger.called()
    consent._given.clear()
    assert is_allowed(sent, stranger.address)
    assert not is_allowed(sent, f"{stranger.address}0")
    assert not is_allowed(shutil.copytree(sent, Path("copy")), stranger.address)


def test_without_a_home_to_write_in_it_holds_for_this_process(homes, stranger, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(homes.resolve()))
    allow_cluster(Path("any"), stranger.address)
    assert is_allowed(Path("any"), stranger.address)
