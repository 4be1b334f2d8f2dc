"""A model as a file that needs no project."""

from importlib.util import find_spec
from pathlib import Path

from tui_nn.atomic import atomic_write
from tui_nn.exporting.weights import weight_frames
from tui_nn.model import Model
from tui_nn.progress import OnProgress, no_progress
from tui_nn.settings import InputError
from tui_nn.table import write_table


def export(model: Model, path: Path, on_progress: OnProgress = no_progress) -> list[str]:
    """Write the file, and give its `privacy_notes`. If `on_progress` raises, `path` is left as it was."""
    match path.suffix.lower():
        case ".tuinn":
            model.save(path, on_progress)
        case ".csv":
            write_table(weight_frames(model, on_progress), path)
        case ".onnx":
            if not find_spec("onnx"):
                raise InputError("Export to ONNX needs onnx. Install tui-nn with its onnx extra: '.[onnx]'.")
            from tui_nn.exporting.onnx import to_onnx

            content = to_onnx(model, on_progress).SerializeToString()
            with atomic_write(path) as partial:
                partial.write_bytes(content)
                on_progress(1)
        case _:
            raise InputError(
                f"A model cannot be exported as {path.name!r}. End the name in .tuinn, .onnx or .csv."
            )
    return privacy_notes(model, path)


def privacy_notes(model: Model, path: Path) -> list[str]:
    """What that export tells of single rows, beyond a summary of the table."""
    whole_model = path.suffix.lower() == ".tuinn"
    held = []
    if rows_held := model.settings.member_kind.rows_held:
        held.append(rows_held)
    if whole_model and model.combiner.memory:
        held.append("the errors of the training rows and any remembered rows, in its associative memory")
    if whole_model and model.encoder.series:
        held.append("the last rows of the series")
    if whole_model and (texts := [repr(part.name) for part in model.encoder.inputs if part.kind == "text"]):
        held.append(f"the words that weigh most in {', '.join(texts)}, and hashes of the others")
    if model.subject:
        held.append(f"the names in {model.subject!r}, and so who was trained on")
    return [f"The file holds {what}. Share it as you would the table." for what in held]
