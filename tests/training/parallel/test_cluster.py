"""A real scheduler and real worker processes, on this machine's loopback."""

import asyncio
import json
import os
import re
import socket
import ssl
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from signal import SIGKILL, SIGTERM

import distributed
import pytest
from pandas.testing import assert_frame_equal

import tui_nn
from tui_nn.project import Project, allow_cluster
from tui_nn.settings import InputError
from tui_nn.training import Control, coordinator, open_workers
from tui_nn.training.parallel import cluster
from tui_nn.training.parallel.cluster_keys import client_security, keys_file, make_keys

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(scope="module", autouse=True)
def _own_keys(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(tmp_path_factory.mktemp("home")))
        make_keys()
        yield


class Dask:
    def __init__(self, folder, stack, tls):
        self.folder, self.stack = folder, stack
        self.environment = {"DASK_CONFIG": str(keys_file())} if tls else {}
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        security = client_security() if tls else None
        client = distributed.Client(scheduler_file=str(file), security=security, set_as_default=False)
        self.client = stack.enter_context(client)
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
        process = subprocess.Popen(program, cwd=self.folder, env=os.environ | self.environment | environment)
        self.stack.callback(process.wait)
        self.stack.callback(process.kill)
        return process


@contextmanager
def started(folder, tls=True):
    with ExitStack() as stack:
        yield Dask(folder, stack, tls)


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


@pytest.mark.parametrize(
    "choices",
    [
        {},
        {"model": "sfam", "data.targets": ["sold"]},
        {"preset": "spss"},
        {"effort": 4, "ensemble.members": "auto"},
    ],
)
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
    assert (run.status, run.settings.cluster) == ("finished", dask.address)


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


@pytest.mark.parametrize("address", ["tcp://127.0.0.1:{port}", "tls://127.0.0.1:{port}", "tls://127.0.0.1:x"])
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
    monkeypatch.setattr(cluster, "POLL_SECONDS", 0.2)
    with started(tmp_path) as dask:
        project, chosen = Project.open(homes), longer | {"cluster": dask.address}
        allow_cluster(project.folder, dask.address)
        with pytest.raises(InputError, match="no worker yet"):
            project.start(chosen)

        worker = dask.worker(PYTHONPATH=str(older.parent))
        with pytest.raises(InputError, match=r"worker tls://.* has tui-nn 0\.0\.1"):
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


@pytest.mark.parametrize("kind", ["plain", "no certificate", "other keys"])
def test_the_scheduler_and_its_worker_refuse_a_client_without_the_keys(dask, kind):
    async def identity(address, context):
        address = address if context else address.replace("tls://", "tcp://")
        async with distributed.rpc(address, timeout=0.5, connection_args={"ssl_context": context}) as peer:
            return await peer.identity()

    ours, context = client_security().get_connection_args("client")["ssl_context"], None
    if kind == "no certificate":
        context = ssl.create_default_context()
    elif kind == "other keys":
        context = distributed.Security.temporary().get_connection_args("client")["ssl_context"]
    if context:  # It accepts any server, so the refusal is the server's.
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    for address in (dask.address, *dask.client.nthreads()):
        assert asyncio.run(identity(address, ours))["type"] in ("Scheduler", "Worker")
        with pytest.raises(OSError):
            asyncio.run(identity(address, context))


def test_other_keys_are_named_in_one_line(dask, homes, command, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    command("cluster-keys")
    (line,) = command("train", homes, "--cluster", dask.address, status=2).err.splitlines()
    assert "this machine's keys" in line


def test_the_http_ports_serve_no_status_pages(dask):
    scheduler = dask.client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.http_server.port)
    (worker,) = dask.client.run(lambda dask_worker: dask_worker.http_server.port).values()
    for port, page in [(scheduler, "/json/identity.json"), (scheduler, "/health"), (worker, "/health")]:
        connection = HTTPConnection("127.0.0.1", port)
        connection.request("GET", page)
        assert connection.getresponse().status == 404
        connection.close()


def test_a_plain_cluster_serves_only_while_all_of_it_is_on_loopback(tmp_path, monkeypatch):
    def claim_another_listener(dask_scheduler):
        """Nothing listens there: the scheduler only says so."""
        dask_scheduler.listeners.append(type("Listener", (), {"listen_address": "tcp://0.0.0.0:8786"}))

    with started(tmp_path, tls=False) as dask:
        dask.worker()
        with open_workers(cluster=dask.address) as workers:
            assert workers.submit(abs, -1).result() == 1
        dask.client.run_on_scheduler(claim_another_listener)
        with pytest.raises(InputError, match="does not require encryption"), open_workers(1, dask.address):
            pass
        monkeypatch.setenv("TUI_NN_UNENCRYPTED", dask.address)
        with open_workers(cluster=dask.address) as workers:
            assert workers.submit(abs, -1).result() == 1


@pytest.mark.parametrize(
    ("message", "signal"),
    [
        ("register-client", SIGKILL),
        ("broadcast", SIGKILL),
        ("register_worker_plugin", SIGKILL),
        ("update-graph", SIGKILL),
        ("update-graph", SIGTERM),
        ("gather", SIGKILL),
        ("close-client", SIGKILL),
    ],
)
def test_a_scheduler_that_dies_costs_one_line_and_no_work(homes, quick, tmp_path, message, signal):
    def die_at_the_message(dask_scheduler):
        for handlers in (dask_scheduler.handlers, dask_scheduler.stream_handlers):
            if message in handlers:
                handlers[message] = lambda *_, **__: os.kill(os.getpid(), signal)

    Project.open(homes).start(quick)
    run = Project.open(homes).run(1)  # Unlike the one that was started, it does not hold the lock.
    with started(tmp_path) as dask:
        dask.worker()
        dask.client.run_on_scheduler(die_at_the_message)
        resume = [sys.executable, "-m", "tui_nn", "train", homes, "--resume", "--cluster", dask.address]
        ended = subprocess.run(resume, capture_output=True, text=True, timeout=60)
        dask.scheduler.wait(30)
    progress = re.compile(r"(\d+%  )?\d+:\d\d|Training should take")
    lines = [line for line in ended.stderr.splitlines()[1:] if not progress.match(line)]
    if message == "close-client":
        assert (ended.returncode, run.status, lines) == (0, "finished", [])
    else:
        assert (ended.returncode, run.status, len(lines)) == (2, "paused", 1), ended.stderr
        assert "scheduler" in lines[0]
