"""The manual's recipes run as written, with loopback for the scheduler's machine and stand-ins for SLURM."""

import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tui_nn.project import Project

MANUAL = (Path(__file__).parents[3] / "docs/cluster.md").read_text(encoding="utf-8")
SCHEDULER, WORKER, TRAIN, SLURM = re.findall(r"^```bash\n(.*?)^```", MANUAL, re.MULTILINE | re.DOTALL)
# A worker listens on every interface unless it is given a host, and tests keep to loopback.
STAND_INS = """
hostname() { echo 127.0.0.1; }
nproc() { echo 1; }
srun() { "$@"; }
dask() { if [ "$1" = worker ]; then command dask "$@" --host 127.0.0.1; else command dask "$@"; fi; }
"""


@pytest.fixture
def shell(homes, quick, tmp_path, monkeypatch):
    """Starts a script beside table.csv. All that it leaves running is ended with the test."""
    Project.open(homes.rename("table.csv")).save(quick)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    processes = []

    def start(script):
        processes.append(subprocess.Popen(["bash", "-c", STAND_INS + script], start_new_session=True))
        return processes[-1]

    yield start
    for process in processes:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def assert_trained_over_tls():
    run = Project.open(Path("table.csv")).run(1)
    assert run.status == "finished"
    assert run.settings.cluster.startswith("tls://127.0.0.1:")


def test_by_hand(shell):
    with socket.create_server(("127.0.0.1", 0)) as free:
        head = f"127.0.0.1:{free.getsockname()[1]}"
    scheduler, worker, train = (script.replace("head:8786", head) for script in (SCHEDULER, WORKER, TRAIN))
    assert shell("tui-nn cluster-keys").wait() == 0
    shell(scheduler)
    shell(worker)
    wait = f"import distributed; distributed.Client('tls://{head}').wait_for_workers(1)"
    assert shell(f'DASK_CONFIG=~/.config/tui-nn/cluster.yaml python -c "{wait}"').wait(120) == 0
    assert shell(train).wait(120) == 0
    assert_trained_over_tls()


def test_under_slurm(shell):
    assert shell(f"SLURM_JOB_ID=7 SLURM_NTASKS=1\n{SLURM}").wait(120) == 0
    assert_trained_over_tls()
