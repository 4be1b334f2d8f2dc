import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from pandas.testing import assert_frame_equal
from threadpoolctl import threadpool_info, threadpool_limits

import tui_nn
from tui_nn import threads
from tui_nn.blas import one_blas_thread
from tui_nn.model import blocks
from tui_nn.progress import no_progress
from tui_nn.training import open_workers
from tui_nn.training.parallel import processes


def blas_threads():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


@pytest.fixture(autouse=True)
def _eight_cores(monkeypatch):
    monkeypatch.setattr(threads.os, "sched_getaffinity", lambda _: range(8), raising=False)


@pytest.mark.parametrize("jobs", [1, 2])
def test_jobs_bound_reading_and_scoring_also_when_nested(jobs):
    def thread(_):
        time.sleep(0.002)
        return threading.current_thread()

    def read(_=None):
        return set(threads.ahead(thread, range(8)))

    with open_workers(jobs), open_workers():
        assert len(read()) <= jobs
        assert len(set().union(*blocks.in_blocks(read, 8, 1, no_progress))) <= jobs
        assert threads.cancellable(lambda _: threads.thread_count(), no_progress) == jobs
        assert blas_threads() <= {1}
    assert threads.thread_count() == 8


@pytest.mark.parametrize("words", ["train", "validate --folds=2"])
def test_the_flag_bounds_every_pool_of_a_command(homes, command, monkeypatch, words):
    counts = []
    for module in (threads, processes):
        counter = module.thread_count
        monkeypatch.setattr(module, "thread_count", lambda count=counter: counts.append(count()) or count())
    command(*words.split(), homes, "--preset=plain", "--set=stopping.max_epochs=2", "--jobs=1")
    assert set(counts) == {1}


def test_a_limit_set_by_another_thread_changes_no_weight(homes, quick):
    def train():
        seen = set()
        wide = quick | {"mlp.hidden": [300, 300], "ensemble.members": 2}
        model = tui_nn.train(homes, settings=wide, on_progress=lambda _: seen.update(blas_threads()))
        assert seen <= {1}
        return model.predict(homes)

    expected = train()
    with threadpool_limits(2), ThreadPoolExecutor(1) as other:
        before = blas_threads()
        assert_frame_equal(other.submit(train).result(), expected, check_exact=True)
        assert blas_threads() == before


def test_the_last_thread_to_leave_lifts_the_limit():
    first, second = one_blas_thread(), one_blas_thread()
    with threadpool_limits(2), ThreadPoolExecutor(1) as other:
        before = blas_threads()
        other.submit(first.__enter__).result()
        second.__enter__()
        second.__exit__(None, None, None)
        assert blas_threads() <= {1}
        other.submit(first.__exit__, None, None, None).result()
        assert blas_threads() == before
