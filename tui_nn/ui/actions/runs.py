"""What can be done with a finished run.

Each action returns the prompt that asks for what it needs. The answer starts a background job.
"""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from tui_nn.analysis.validation.cross_validation import validate
from tui_nn.exporting import report
from tui_nn.exporting.files import export
from tui_nn.model import Model, remember, score_file
from tui_nn.project import Predicted, Run, predict_file
from tui_nn.project.validations import keep_validation
from tui_nn.reporting.validation import validation_text
from tui_nn.table import Table, read_new
from tui_nn.training import open_workers
from tui_nn.ui.actions.cluster import with_cluster_consent
from tui_nn.ui.actions.drift import check_drift
from tui_nn.ui.actions.predictions import predictions_dialog
from tui_nn.ui.actions.threshold import choose_threshold, has_two_classes
from tui_nn.ui.keys import Keys, key
from tui_nn.ui.state.jobs import Job
from tui_nn.ui.state.messages import DialogRequested, Notice
from tui_nn.ui.state.open_run import OpenRun
from tui_nn.ui.state.session import RUN_SLOT, Session
from tui_nn.ui.widgets.dialogs import Dialog, Prompt, Reader, whole_number
from tui_nn.ui.widgets.facts import text_facts
from tui_nn.ui.widgets.file_prompts import TABLE_FILE, input_prompt, output_prompt


def predict(session: Session, run: Run) -> Prompt:
    """Ask for a table and for an output file, write the run's predictions there, and show them."""

    def ask_where(source: Path) -> None:
        name, inputs = f"{source.stem}-predicted.csv", (source, session.project.data_path)
        prompt = output_prompt("Write to", partial(start, source), name, TABLE_FILE, *inputs)
        session.post(DialogRequested(prompt))

    def start(source: Path, output: Path) -> None:
        def work(job: Job) -> Predicted:
            return predict_file(run.model(), source, output, job.advance)

        def done(written: Predicted) -> None:
            session.post(DialogRequested(predictions_dialog(written, output)))

        session.jobs.start(f"Predicting {source.name}", work, done)

    return input_prompt(f"Predict a file with run {run.number}", ask_where, "It needs the input columns.")


def score(session: Session, run: Run) -> Prompt:
    """Ask for a labelled table, and show the run's results on it."""

    def work(source: Path, job: Job) -> OpenRun:
        table, results = score_file(run.model(), source, on_progress=job.advance)
        return OpenRun(run, results, table, source.name)

    def done(open_run: OpenRun) -> None:
        session.set_open_run(open_run)
        session.show_results()

    def start(source: Path) -> None:
        session.jobs.start(f"Scoring {source.name}", partial(work, source), done, slot=RUN_SLOT)

    return input_prompt(f"Score a file with run {run.number}", start, "It needs the inputs and the target.")


def add_to_memory(session: Session, run: Run) -> Prompt:
    """Ask for a labelled table, and make a child run with those rows in its associative memory."""

    def work(source: Path, job: Job) -> Run:
        model = remember(*_with_table(run, source, job), job.step(f"Remembering {source.name}"))
        job.advance(1)  # The last moment to cancel, and leave no run.
        return session.project.add_child(run, model)

    def done(child: Run) -> None:
        session.load_run(child)
        session.post(Notice(f"Run {child.number} is run {run.number} with those rows in its memory."))

    def start(source: Path) -> None:
        session.jobs.start(f"Remembering {source.name}", partial(work, source), done)

    return input_prompt(
        "Remember a file's rows", start, "Labelled rows join the associative memory, in a new run."
    )


def export_model(session: Session, run: Run) -> Prompt:
    """Ask for a file name, and export the model in the format that its suffix names."""
    graph = " an .onnx graph," if _suits_onnx(run) else ""
    about = f"A .tuinn model file,{graph} or the weights as .csv."
    return _writer(
        session,
        run,
        "Export the model",
        ".tuinn",
        about,
        lambda path, job: export(run.model(), path, job.advance),
    )


def write_report(session: Session, run: Run) -> Prompt:
    """Ask for a file name, and write the run's report as HTML or Markdown."""

    def write(path: Path, job: Job) -> list[str]:
        title = f"{session.name}, run {run.number}"
        report.write_report(path, run.model(), run.results(), run.table, title, job.advance)
        return []

    return _writer(session, run, "Write a report", ".html", "One self-contained .html or .md file.", write)


def cross_validate(session: Session, run: Run) -> Prompt:
    """Ask for a number of folds, and cross-validate the run's settings."""
    about = "How many folds? This run's settings are trained once for each."
    return _validation(session, run, "Cross-validating", "folds", "5", about)


def backtest(session: Session, run: Run) -> Prompt:
    """Ask for a number of steps, and backtest forecasts made with the run's settings."""
    about = "How many steps ahead? This run's settings are trained and forecast from ten origins."
    return _validation(session, run, "Backtesting", "steps", "12", about)


def _validation(session: Session, run: Run, title: str, option: str, value: str, about: str) -> Prompt:
    """A prompt for the count that `validate` takes as `option`. `value` is the count that it suggests."""

    def work(count: int, address: str, job: Job) -> str:
        dataset = run.dataset(job.step("Reading the table"))
        with open_workers(None, address) as workers:
            found = validate(
                dataset, run.settings, workers=workers, on_progress=job.step(title), **{option: count}
            )
        keep_validation(run.project_folder, run.chosen, run.origin.data_sha256, found)
        return validation_text(found)

    def done(text: str) -> None:
        session.post(DialogRequested(Reader(f"{title} run {run.number}", text_facts(text.splitlines()))))

    async def start(count: int, address: str) -> None:
        session.jobs.start(title, partial(work, count, address), done)

    async def submit(text: str) -> None:
        await with_cluster_consent(session, run.settings.cluster, partial(start, whole_number(text)))

    return Prompt(title, submit, value=value, about=about, check=whole_number)


def _writer(
    session: Session, run: Run, title: str, suffix: str, about: str, write: Callable[[Path, Job], list[str]]
) -> Prompt:
    """A prompt for the file that `write` makes. The notes that it returns are shown afterwards."""

    def start(path: Path) -> None:
        def done(notes: list[str]) -> None:
            session.post(Notice(" ".join([f"Wrote {path}.", *notes])))

        session.jobs.start(f"Writing {path.name}", partial(write, path), done)

    return output_prompt(
        title, start, f"{session.name}-{run.number}{suffix}", about, session.project.data_path
    )


def _with_table(run: Run, source: Path, job: Job) -> tuple[Model, Table]:
    model = run.model()
    return model, read_new(
        source, model.encoder, model.settings.data, on_progress=job.step(f"Reading {source.name}")
    )


class RunAction(NamedTuple):
    """An action's prompt, its word in the footer, its line in the help, and the runs that it suits."""

    ask: Callable[[Session, Run], Dialog]
    word: str
    about: str
    applies: Callable[[Run], bool] = lambda run: True


def _suits_onnx(run: Run) -> bool:
    """Whether ONNX is worth suggesting. The export itself has the last word, and gives its reasons."""
    has_text = "text" in run.report["inputs"].values()
    return bool(find_spec("onnx")) and not (has_text or _is_forecaster(run) or _has_memory(run))


def _has_memory(run: Run) -> bool:
    return bool(run.report["training"]["correction"])


def _is_forecaster(run: Run) -> bool:
    is_numeric = all(target["kind"] == "number" for target in run.report["targets"].values())
    return is_numeric and bool(run.settings.data.order) and run.settings.data.lags != 0


RUN_ACTIONS = {
    "d": RunAction(check_drift, "drift", "Check a new file for drift"),
    "D": RunAction(
        choose_threshold, "threshold", "Find a threshold for costs, a recall or a precision", has_two_classes
    ),
    "f": RunAction(predict, "predict", "Predict a file"),
    "s": RunAction(score, "score", "Score a labelled file"),
    "e": RunAction(export_model, "export", "Export the model"),
    "w": RunAction(write_report, "report", "Write a report"),
    "c": RunAction(cross_validate, "validate", "Cross-validate its settings"),
    "b": RunAction(backtest, "backtest", "Backtest its forecasts", _is_forecaster),
    "m": RunAction(add_to_memory, "remember", "Remember a file's rows", _has_memory),
}


def run_action_keys(keys: str, *, in_footer: str) -> Keys:
    """The bindings of these keys of RUN_ACTIONS. The screen must have an `action_with_run`."""
    bindings: Keys = []
    for name in keys:
        action = RUN_ACTIONS[name]
        bindings.append(
            key(name, f"with_run('{name}')", action.about, action.word if name in in_footer else "")
        )
    return bindings
