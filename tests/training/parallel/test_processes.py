import os
import subprocess
import sys
import time
from signal import SIGKILL

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

from tui_nn.training import coordinate, open_workers
from tui_nn.training.parallel import processes

SHORT = {"stopping.max_epochs": 20}


@pytest.fixture(autouse=True)
def _start_at_once(monkeypatch):
    monkeypatch.setattr(processes, "MIN_SECONDS_BEFORE_START", 0)


def beside_a_busy_thread(workers, function, *arguments):
    busy = workers.submit(time.sleep, 0.1)
    time.sleep(0.02)
    try:
        return workers.submit(function, *arguments).result()
    finally:
        busy.result()


def started_process(workers, until):
    workers.share(np.zeros(1))
    return until(lambda: {beside_a_busy_thread(workers, os.getpid)} - {os.getpid()}).pop()


@pytest.mark.parametrize("killed", [False, True])
def test_processes_give_the_same_model_even_if_one_is_killed(begin, learn, plants, until, killed):
    training = begin("height", SHORT)
    with open_workers(2) as workers:
        process = started_process(workers, until)
        if killed:
            os.kill(process, SIGKILL)
        coordinate(training, workers)
    with pytest.raises(ProcessLookupError):
        os.kill(process, 0)
    expected = learn("height", SHORT).predict(plants)
    assert_frame_equal(training.finalize()[0].predict(plants), expected, check_exact=True)


def test_an_error_in_a_process_reaches_the_caller(until):
    with open_workers(2) as workers:
        started_process(workers, until)
        with pytest.raises(ValueError, match="invalid literal"):
            beside_a_busy_thread(workers, int, "x")


def test_a_script_needs_no_main_guard(homes):
    script = homes.with_name("script.py")
    script.write_text(
        "import os, tui_nn\nprint('started')\ntui_nn.train('homes.csv', 'price', jobs=2)\n"
        "print(os.times().children_user > 0)"
    )
    ran = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert (ran.stdout.split(), ran.stderr) == (["started", "True"], "")
