"""The one loop of training: rounds, and between them the user's controls, checkpoints and events."""

import time
from collections.abc import Callable, Iterable
from contextlib import nullcontext

from tui_nn.blas import one_blas_thread
from tui_nn.model.model import Model
from tui_nn.model.results import Results
from tui_nn.progress import OnProgress, no_progress
from tui_nn.training.controls import Control
from tui_nn.training.events import Observer, TrainingEvent
from tui_nn.training.parallel.workers import Workers, open_workers
from tui_nn.training.training import Training

EVENT_SECONDS = 0.1
CHECKPOINT_SECONDS = 5.0
MAX_CHECKPOINT_FRACTION = 0.04  # Checkpoints take at most this much of the time, so large ones are rarer.


def coordinate(
    training: Training,
    workers: Workers,
    *,
    controls: Callable[[], Iterable[Control]] = tuple,
    on_progress: Callable[[TrainingEvent], None] = lambda event: None,
    checkpoint: Callable[[Training], None] = lambda training: None,
) -> bool:
    """Train until the end (True), or until the user's "stop" (False)."""
    state, observer = training.state, Observer(training)
    training_data, shared, paused = None, None, False
    clock = time.perf_counter()
    reported_at = clock - EVENT_SECONDS  # The first event tells the expected time, so it does not wait.
    save_at = clock + CHECKPOINT_SECONDS
    with one_blas_thread():
        while not (state.ended or paused):
            for control in controls():
                if control.action in ("stop", "finish"):
                    paused = control.action == "stop"
                if control.action != "stop" and not state.ended:
                    on_progress(observer.event())  # Send the pending points before a reset outdates them.
                    control.apply(training)
            stage, stage_seconds = training.stage, training.stage.seconds
            if not (state.ended or paused):
                if training_data is not training.training_data:
                    training_data, shared = training.training_data, workers.share(training.training_data.rows)
                observer.add(stage.run_round(workers, training_data.rows, shared))
                state.log += stage.take_log()
            now = time.perf_counter()
            # The time between rounds counts towards stopping.max_minutes too.
            stage.seconds = stage_seconds + now - clock
            state.seconds, clock = state.seconds + now - clock, now

            checkpoint_due = paused or now >= save_at
            if checkpoint_due or not stage.running or now - reported_at >= EVENT_SECONDS:
                on_progress(observer.event())
                reported_at = now
            if not (stage.running or state.ended):
                training.next_stage()
            if checkpoint_due and not state.ended:
                checkpoint(training)
                save_at = now + max(CHECKPOINT_SECONDS, (time.perf_counter() - now) / MAX_CHECKPOINT_FRACTION)
    return state.ended


def fit(
    training: Training,
    workers: Workers | None = None,
    on_progress: Callable[[TrainingEvent], None] = lambda event: None,
    on_scoring: OnProgress = no_progress,
) -> tuple[Model, Results]:
    """Train to the end, with no controls and no checkpoints, and finalize the model."""
    with nullcontext(workers) if workers else open_workers() as chosen:
        coordinate(training, chosen, on_progress=on_progress)
    return training.finalize(on_scoring)
