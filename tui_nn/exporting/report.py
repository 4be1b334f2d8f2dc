"""A report to send: the document, with the findings that take the table's rows to work out."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from tui_nn.analysis.explain.explainer import Explainer
from tui_nn.analysis.segments import segments_section, weak_segments
from tui_nn.model import Model, Results
from tui_nn.progress import OnProgress, no_progress, split_progress
from tui_nn.reporting.document import check_document_name, write_document
from tui_nn.reporting.first_page import Findings
from tui_nn.settings import InputError
from tui_nn.table import Table

MAX_SEGMENTS = 3


def write_report(
    path: Path,
    model: Model,
    results: Results,
    table: Callable[[], Table],
    title: str,
    on_progress: OnProgress = no_progress,
) -> None:
    """Write an HTML or Markdown report of these results. `table` reads the rows that they are for."""
    check_document_name(path)
    on_findings, on_writing = split_progress(on_progress, 4, 1)
    findings = Findings()
    # A run's table may have moved or changed. Its scores can still be reported.
    with suppress(InputError):
        findings = _findings(Explainer(model, results, table()), on_findings)
    write_document(path, model, results, title, on_writing, findings)


def _findings(explainer: Explainer, on_progress: OnProgress) -> Findings:
    on_importance, on_segments = split_progress(on_progress, 3, 1)
    importance, segments = explainer.importance(on_importance).shares, []
    with suppress(InputError):  # A final model has no rows that it did not learn.
        held_out = explainer.held_out()
        weakest = weak_segments(held_out, on_segments).head(MAX_SEGMENTS)
        segments.append(segments_section("Where it is weak", weakest, held_out))
    return Findings(importance, segments)
