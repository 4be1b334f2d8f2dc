import multiprocessing
import random
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from pandas.testing import assert_frame_equal

from tui_nn.project import Project
from tui_nn.project.runs import scoring
from tui_nn.settings import InputError
from tui_nn.training import Control, StageName, coordinator

# A checkpoint after every round, so that a kill often lands inside a write.
RESUME = """
import resource
from tui_nn.cli import main
from tui_nn.training import coordinator
coordinator.CHECKPOINT_SECONDS = coordinator.EVENT_SECONDS = 0
resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
main(["train", "homes.csv", "--resume"])
"""


@pytest.fixture
def project(homes):
    return Project.open(homes)


@pytest.fixture
def longer(quick, monkeypatch):
    """Several rounds, with an event after each."""
    monkeypatch.setattr(coordinator, "EVENT_SECONDS", 0)
    return quick | {"mlp.embedding": "none", "mlp.optimizer": "adam", "stopping.max_epochs": 150}


def ignore(event):
    pass


def resume_in_a_process(room=2**40):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tui_nn.cli.trainer"])
    process = context.Process(target=exec, args=(RESUME, {"room": room}))
    process.start()
    return process


def unbroken(project, chosen):
    run = project.start(chosen)
    run.train(ignore)
    return run.model().predict(project.data_path)


def curve(events):
    return [point[0] for event in events for point in event.points]


def test_stop_pauses_and_a_resume_gives_the_same_bits(project, longer, homes):
    run = project.start(longer)
    assert run.status == "running"
    assert not run.train(lambda event: run.send(Control("stop")))
    assert run.status == "paused"
    with pytest.raises(InputError, match="Run 1 is paused"):
        run.model()
    assert project.run(1).train(ignore)
    assert_frame_equal(run.model().predict(homes), unbroken(project, longer), check_exact=True)
    assert curve(run.history()) == curve(project.run(2).history())


def test_finish_waits_for_a_paused_run(project, quick):
    run = project.start(quick | {"stopping.max_epochs": "off"})
    run.train(lambda event: run.send(Control("stop")))
    run.send(Control("stop"))
    run.send(Control("finish"))
    assert run.train(ignore)
    assert run.report["training"]["stopped_by"] == "user"


def test_a_finished_run_never_changes(project, quick):
    run = project.start(quick)
    run.train(ignore)
    before = {file.name: file.read_bytes() for file in run.folder.iterdir()}
    run.send(Control("reset"))
    assert run.train(ignore)
    project.start(quick, from_run=1).train(ignore)
    assert {file.name: file.read_bytes() for file in run.folder.iterdir()} == before
    assert "checkpoint.npz" not in before


def test_a_run_has_one_trainer(project, quick):
    run = project.start(quick)
    with pytest.raises(InputError, match="another process"):
        project.run(1).train(ignore)
    assert run.train(ignore)


def test_a_follower_gets_every_event_and_can_finish_the_run(project, quick, until):
    run = project.start(quick | {"stopping.max_epochs": "off"})
    emitted, followed = [], []
    with ThreadPoolExecutor() as threads:
        training = threads.submit(run.train, emitted.append)
        until(lambda: emitted)
        follower = project.run(1)
        for event in follower.follow(Event()):
            followed.append(event)
            if len(followed) == 3:
                follower.send(Control("finish"))
        assert training.result()
    assert followed == emitted


def test_a_kill_at_any_moment_loses_nothing(project, longer, homes, until):
    expected = unbroken(project, longer)
    seconds, moments = project.run(1).report["training"]["seconds"], random.Random(0)
    cut_short = 0
    for _ in range(20):
        run = project.run(project.start(longer).number)
        process = resume_in_a_process()
        until(run.history)
        time.sleep(moments.uniform(0, seconds))
        process.kill()
        process.join()
        cut_short += run.status == "paused"
        assert run.train(ignore)
        assert_frame_equal(run.model().predict(homes), expected, check_exact=True)
        assert curve(run.history()) == sorted(set(curve(run.history())))
    assert cut_short


@pytest.mark.parametrize("room", [100, 3_000, 8_000])
def test_a_full_disk_pauses_the_run(project, longer, homes, room):
    run = project.run(project.start(longer).number)
    process = resume_in_a_process(room)
    process.join()
    assert (process.exitcode, run.status) == (2, "paused")
    assert run.train(ignore)
    assert_frame_equal(run.model().predict(homes), unbroken(project, longer), check_exact=True)


def test_a_damaged_checkpoint_is_named_and_can_be_done_without(project, longer, homes):
    run = project.start(longer)
    run.train(lambda event: run.send(Control("stop")))
    (run.folder / "checkpoint.npz").write_bytes(b"PK")
    with pytest.raises(InputError, match=r"checkpoint\.npz is damaged"):
        run.train(ignore)
    (run.folder / "checkpoint.npz").unlink()
    assert run.train(ignore)
    assert_frame_equal(run.model().predict(homes), unbroken(project, longer), check_exact=True)
    assert curve(run.history()) == curve(project.run(2).history())


@pytest.mark.parametrize("change", ["append", "edit", "delete"])
def test_a_run_goes_on_with_the_rows_that_it_began_with(project, longer, homes, change):
    expected, text = unbroken(project, longer), homes.read_text()
    run = project.start(longer)
    run.train(lambda event: run.send(Control("stop")))
    homes.write_text(text + "50,5,Ely,no,900\n" if change == "append" else text.replace("1", "2"))
    if change == "delete":
        homes.unlink()
    run = project.run(2)
    assert run.train(ignore)
    assert len(run.table()) == 200
    final = project.start(run.chosen, from_run=2, final=True)
    assert final.train(ignore)
    assert final.report["rows"]["train"] == 200
    homes.write_text(text)
    assert_frame_equal(run.model().predict(homes), expected, check_exact=True)


def test_a_finished_run_keeps_no_copy_of_a_table_that_is_unchanged(project, quick):
    run = project.start(quick)
    assert run.snapshot().parent.stat().st_mode & 0o077 == 0
    run.train(ignore)
    assert not (run.folder / "table").exists()


def test_a_paused_run_without_its_copy_does_not_go_on_with_another_table(project, longer, homes):
    run = project.start(longer)
    run.train(lambda event: run.send(Control("stop")))
    run.snapshot().unlink()
    homes.write_text(homes.read_text().replace("1", "2"))
    with pytest.raises(InputError, match="has changed"):
        run.train(ignore)
    assert run.status == "paused"


def test_scoring_shows_its_progress_and_a_stop_there_loses_nothing(project, quick, homes, monkeypatch):
    monkeypatch.setattr(scoring, "EVENT_SECONDS", 0)
    run = project.start(quick)
    assert not run.train(lambda event: event.stage == StageName.SCORING and run.send(Control("stop")))
    assert run.status == "paused"
    assert not (run.folder / "model.tuinn").exists()
    events = []
    assert run.train(events.append)
    assert {event.stage for event in events} == {StageName.SCORING}
    assert [event.done for event in events] == sorted(event.done for event in events)
    expected = project.start(quick)
    expected.train(ignore)
    assert_frame_equal(run.model().predict(homes), expected.model().predict(homes), check_exact=True)


@pytest.mark.parametrize("at", [0, 1])
def test_a_cancelled_start_leaves_nothing(project, quick, at):
    def cancel(share):
        if share >= at:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        project.start(quick, on_progress=cancel)
    assert not project.folder.exists()
