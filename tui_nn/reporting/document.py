"""One self-contained page about a model, as HTML or Markdown."""

import re
from base64 import b64encode
from collections.abc import Iterator
from html import escape
from pathlib import Path

from tui_nn.atomic import atomic_write
from tui_nn.model import Model, Results
from tui_nn.progress import OnProgress, in_turn, no_progress
from tui_nn.reporting.architecture import shape
from tui_nn.reporting.bars import Bars
from tui_nn.reporting.diagram import Diagram, network_diagrams
from tui_nn.reporting.first_page import Findings, first_page
from tui_nn.reporting.formatting import Section
from tui_nn.reporting.leaderboard import leaderboard_sections
from tui_nn.reporting.plots import MAX_PLOTS, target_plots
from tui_nn.reporting.svg import Plot
from tui_nn.reporting.text import data_section, target_sections, training_section
from tui_nn.settings import CATALOGUE, InputError, Settings
from tui_nn.table import Input, printable

MAX_INPUTS = 200
DETAIL = Section("In detail")  # In print, it begins a new page.
STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 860px;
  margin: 2em auto; padding: 0 1em; overflow-wrap: break-word }
h1 { margin-bottom: .2em }
h1.detail { margin-top: 2.5em; break-before: page }
h2 { font-size: 1.15em; margin: 1.3em 0 .4em; border-bottom: 1px solid #ccc; break-after: avoid }
p { margin: .3em 0 }
table { border-collapse: collapse; display: block; overflow-x: auto; font-variant-numeric: tabular-nums }
th, td { padding: .15em 1.4em .15em .4em; text-align: left; vertical-align: top }
tr, svg { break-inside: avoid }
tbody tr:nth-child(odd) { background: #f4f6f8 }
body > svg { max-width: 100%; margin-top: 1em; vertical-align: top }
@media print {
  body { font-size: 12px; margin: 0 }
  body > svg { width: 49% }
  h1.detail { margin-top: 0 }
  table { display: table }
}
"""

Part = Section | Plot | Bars | Diagram


def check_document_name(path: Path) -> None:
    """Refuse, before any work, a name that is not a document's."""
    if path.suffix.lower() not in (".html", ".htm", ".md"):
        raise InputError(f"A report cannot be written as {path.name!r}. End the name in .html or .md.")


def write_document(
    path: Path,
    model: Model,
    results: Results,
    title: str,
    on_progress: OnProgress = no_progress,
    findings: Findings | None = None,
) -> None:
    """Write the report as HTML or Markdown, as the name of `path` says."""
    check_document_name(path)
    write = _markdown if path.suffix.lower() == ".md" else _html
    text = "\n".join(write(title, _parts(model, results, findings or Findings(), on_progress)))
    with atomic_write(path) as partial:
        partial.write_text(f"{text}\n", encoding="utf-8")
        on_progress(1)


def _parts(model: Model, results: Results, findings: Findings, on_progress: OnProgress) -> Iterator[Part]:
    """The answer first, then what it rests on."""
    report, in_time = results.report, bool(model.encoder.series or model.settings.data.order)
    yield from first_page(model, report, findings)
    yield DETAIL
    for target, step in in_turn(report["targets"], on_progress):
        yield from target_sections(report, target)
        for shown, part in enumerate(target_plots(results, target, in_time)):
            step(shown / MAX_PLOTS)
            yield part
    yield data_section(report)
    yield _inputs(model.predictors[-1].encoder.inputs if model.subject else model.encoder.inputs)
    yield Section("Training", remarks=[*training_section(report).remarks, *shape(model)])
    yield from leaderboard_sections(report)
    yield from network_diagrams(model)
    yield _settings(model.settings)


def _settings(settings: Settings) -> Section:
    grid = [
        [setting.key, setting.show(value)]
        for setting in CATALOGUE.values()
        if setting.applies(settings) and (value := setting.value(settings)) not in ("", [], {})
    ]
    return Section("Settings", [["setting", "value"], *grid])


def _inputs(inputs: tuple[Input, ...]) -> Section:
    grid = [[part.name, part.kind, part.describe()] for part in inputs[:MAX_INPUTS]]
    remarks = [f"And {len(inputs) - len(grid):,} more."] if len(inputs) > len(grid) else []
    return Section("Inputs", [["input", "kind", "in the training rows"], *grid], remarks)


def _html(title: str, parts: Iterator[Part]) -> Iterator[str]:
    def tag(name: str, *texts: str) -> str:
        return "".join(f"<{name}>{escape(printable(text))}</{name}>" for text in texts)

    yield '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"{tag('title', title)}<style>{STYLE}</style></head><body>{tag('h1', title)}"
    for part in parts:
        if not isinstance(part, Section):
            yield part.svg()
            continue
        yield f'<h1 class="detail">{part.title}</h1>' if part is DETAIL else tag("h2", part.title)
        if part.grid:
            yield f"<table><thead><tr>{tag('th', *part.grid[0])}</tr></thead><tbody>"
            yield from (f"<tr>{tag('td', *line)}</tr>" for line in part.grid[1:])
            yield "</tbody></table>"
        yield tag("p", *part.remarks)
    yield "</body></html>"


def _markdown(title: str, parts: Iterator[Part]) -> Iterator[str]:
    def plain(text: str) -> str:
        return re.sub(r"[\\`*\[\]|~$#]|\b_|_\b", r"\\\g<0>", escape(printable(text), quote=False))

    def line(cells: list[str]) -> str:
        return f"| {' | '.join(map(plain, cells))} |"

    yield f"# {plain(title)}"
    pictures = []  # They go last, so that the page reads well as plain text too.
    for part in parts:
        if not isinstance(part, Section):
            pictures.append(b64encode(part.svg().encode()).decode())
            yield f"\n![{plain(part.title)}][plot-{len(pictures)}]"
            continue
        yield f"\n# {part.title}" if part is DETAIL else f"\n## {plain(part.title)}"
        if part.grid:
            yield from ("", line(part.grid[0]), "|---" * len(part.grid[0]) + "|", *map(line, part.grid[1:]))
        yield from (f"\n{plain(remark)}" for remark in part.remarks)
    yield from (f"\n[plot-{n}]: data:image/svg+xml;base64,{picture}" for n, picture in enumerate(pictures, 1))
