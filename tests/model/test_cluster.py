"""A real scheduler and real worker processes, on this machine's loopback."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import distributed
import pytest
from pandas.testing import assert_frame_equal

import tui_nn
from tui_nn.model import Control, cluster, coordinator, open_workers
from tui_nn.project import Project, allow_cluster
from tui_nn.settings import InputError

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Dask:
    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        self.client = stack.enter_context(distributed.Client(scheduler_file=str(file), set_as_default=False))
        self.address = self.client.scheduler.address

    def worker(self, **environment):
        count = len(self.client.nthreads())
        process = self._start("worker", self.address, "--nthreads", "1", "--no-nanny", **environment)
        self.client.wait_for_workers(count + 1, timeout=120)
        return process

    def shared(self):
        return self.client.run_on_scheduler(lambda dask_scheduler: list(dask_scheduler.worker_plugins))

    def _start(self, role, *arguments, **environment):
        program = [sys.executable, "-m", f"distributed.cli.dask_{role}", *LOOPBACK, *map(str, arguments)]
        process = subprocess.Popen(program, cwd=self.folder, env=os.environ | environment)
        self.stack.callback(process.wait)
        self.stack.callback(process.kill)
        return process


@contextmanager
def started(folder):
    with ExitStack() as stack:
        yield Dask(folder, stack)


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with started(tmp_path_factory.mktemp("dask")) as dask:
        dask.worker()
        yield dask


@pytest.fixture
def longer(quick, monkeypatch):
    """Several rounds, with an event after each."""
    monkeypatch.setattr(coordinator, "EVENT_SECONDS", 0)
    return quick | {"mlp.optimizer": "adam", "stopping.max_epochs": 200}


def assert_as_local(model, homes, chosen):
    expected = tui_nn.train(homes, settings=chosen).predict(homes)
    assert_frame_equal(model.predict(homes), expected, check_exact=True)


@pytest.mark.parametrize("choices", [{}, {"model": "sfam", "data.targets": ["sold"]}, {"preset": "spss"}])
def test_the_same_bits_as_a_local_run(dask, homes, quick, choices):
    model = tui_nn.train(homes, settings=quick | choices | {"cluster": dask.address})
    assert_as_local(model, homes, quick | choices)


def test_a_killed_worker_loses_nothing(homes, longer, tmp_path):
    def die_on_the_next_round(dask_worker):
        dask_worker.executors["default"].submit = lambda *_, **__: os.kill(os.getpid(), 9)

    def replace_the_worker(event):
        if len(workers) == 1:
            dask.client.run(die_on_the_next_round)
            workers.append(dask.worker())

    with started(tmp_path) as dask:
        workers = [dask.worker()]
        model = tui_nn.train(
            homes, settings=longer | {"cluster": dask.address}, on_progress=replace_the_worker
        )
        assert workers[0].wait() == -9
    assert_as_local(model, homes, longer)


def test_a_run_stops_on_a_cluster_and_resumes_here(dask, homes, longer):
    project = Project.open(homes)
    allow_cluster(project.folder, dask.address)
    run = project.start(longer | {"cluster": dask.address})
    assert not run.train(lambda event: run.send(Control("stop")))
    assert run.history()[0].points
    run.cluster = ""
    assert run.train(lambda event: None)
    assert_as_local(run.model(), homes, longer)


def test_an_address_given_once_serves_later_runs_and_detached_ones(dask, homes, quick, command, until):
    Project.open(homes).save(quick)
    command("train", homes, "--set", f"cluster={dask.address}")
    command("train", homes, "--detach")
    run = Project.open(homes).run(2)
    until(lambda: run.status != "running")
    assert (run.status, run.settings.cluster) == ("sealed", dask.address)


def test_validate_gives_the_local_figures(dask, homes, command):
    arguments = ["validate", homes, "--target=price", "--preset=plain", "--folds=2", "--json"]
    there, here = (json.loads(command(*arguments, *more).out) for more in (["--cluster", dask.address], []))
    assert there["targets"] == here["targets"]


def test_data_goes_to_a_worker_once_and_leaves_with_its_client(dask, until):
    before = dask.shared()
    with open_workers(cluster=dask.address) as workers:
        handle = workers.share([])
        for _ in range(3):
            workers.submit(list.append, handle, 0).result()
        assert workers.submit(len, handle).result() == 3
        assert handle.name in dask.shared()
    until(lambda: set(dask.shared()) <= set(before))


@pytest.mark.parametrize("address", ["tcp://127.0.0.1:{port}", "nonsense://127.0.0.1:{port}", "127.0.0.1:x"])
def test_an_unreachable_scheduler_is_named_and_nothing_is_written(homes, command, address, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = address.format(port=closed.getsockname()[1])
        refusal = command("train", homes, "--cluster", address, status=2).err
    assert f"No Dask scheduler answers at {address!r}" in refusal
    assert list(homes.parent.iterdir()) == [homes]


def test_a_cluster_that_cannot_do_the_work_says_why(homes, longer, tmp_path, monkeypatch, until):
    (older := tmp_path / "older" / "tui_nn-0.0.1.dist-info").mkdir(parents=True)
    (older / "METADATA").write_text("Name: tui-nn\nVersion: 0.0.1\n")
    monkeypatch.setattr(cluster, "WITHOUT_WORKERS_SECONDS", 0.2)
    with started(tmp_path) as dask:
        project, chosen = Project.open(homes), longer | {"cluster": dask.address}
        allow_cluster(project.folder, dask.address)
        with pytest.raises(InputError, match="no worker yet"):
            project.start(chosen)

        worker = dask.worker(PYTHONPATH=str(older.parent))
        with pytest.raises(InputError, match=r"worker tcp://.* has tui-nn 0\.0\.1"):
            project.start(chosen)
        worker.kill()
        until(lambda: not dask.client.nthreads())

        worker, run = dask.worker(), project.start(chosen)
        with pytest.raises(InputError, match="no worker left"):
            run.train(lambda event: worker.kill())

        dask.worker()
        with pytest.raises(InputError, match="scheduler is gone"):
            run.train(lambda event: dask.scheduler.kill())
    run.cluster = ""
    assert run.train(lambda event: None)
    assert_as_local(run.model(), homes, longer)
