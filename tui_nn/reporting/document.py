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
from tui_nn.reporting.formatting import Section
from tui_nn.reporting.plots import MAX_PLOTS, target_plots
from tui_nn.reporting.svg import Plot
from tui_nn.reporting.text import data_section, target_sections, training_section
from tui_nn.settings import CATALOGUE, InputError, Settings
from tui_nn.table import Input, printable

MAX_INPUTS = 200
STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 860px;
  margin: 2em auto; padding: 0 1em; overflow-wrap: break-word }
h2 { font-size: 1.15em; margin: 1.8em 0 .5em; border-bottom: 1px solid #ccc }
p { margin: .3em 0 }
table { border-collapse: collapse; display: block; overflow-x: auto; font-variant-numeric: tabular-nums }
th, td { padding: .15em 1.4em .15em .4em; text-align: left; vertical-align: top }
tbody tr:nth-child(odd) { background: #f4f6f8 }
body > svg { max-width: 100%; margin-top: 1em; vertical-align: top }
"""


def write_document(
    path: Path,
    model: Model,
    results: Results,
    title: str,
    on_progress: OnProgress = no_progress,
) -> None:
    """Write the report as HTML or Markdown, as the name of `path` says."""
    write = {".html": _html, ".htm": _html, ".md": _markdown}.get(path.suffix.lower())
    if not write:
        raise InputError(f"A report cannot be written as {path.name!r}. End the name in .html or .md.")
    text = "\n".join(write(title, _parts(model, results, on_progress)))
    with atomic_write(path) as partial:
        partial.write_text(f"{text}\n", encoding="utf-8")
        on_progress(1)


def _parts(model: Model, results: Results, on_progress: OnProgress) -> Iterator[Section | Plot]:
    """The answer first, then what it rests on."""
    report, in_time = results.report, bool(model.encoder.series or model.settings.data.order)
    for target, step in in_turn(report["targets"], on_progress):
        yield from target_sections(report, target)
        for shown, part in enumerate(target_plots(results, target, in_time)):
            step(shown / MAX_PLOTS)
            yield part
    yield data_section(report)
    yield _inputs(model.encoder.inputs)
    yield Section("Training", remarks=[*training_section(report).remarks, *shape(model)])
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


def _html(title: str, parts: Iterator[Section | Plot]) -> Iterator[str]:
    def tag(name: str, *texts: str) -> str:
        return "".join(f"<{name}>{escape(printable(text))}</{name}>" for text in texts)

    yield '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"{tag('title', title)}<style>{STYLE}</style></head><body>{tag('h1', title)}"
    for part in parts:
        if isinstance(part, Plot):
            yield part.svg()
            continue
        yield tag("h2", part.title)
        if part.grid:
            yield f"<table><thead><tr>{tag('th', *part.grid[0])}</tr></thead><tbody>"
            yield from (f"<tr>{tag('td', *line)}</tr>" for line in part.grid[1:])
            yield "</tbody></table>"
        yield tag("p", *part.remarks)
    yield "</body></html>"


def _markdown(title: str, parts: Iterator[Section | Plot]) -> Iterator[str]:
    def plain(text: str) -> str:
        return re.sub(r"[\\`*\[\]|~$#]|\b_|_\b", r"\\\g<0>", escape(printable(text), quote=False))

    def line(cells: list[str]) -> str:
        return f"| {' | '.join(map(plain, cells))} |"

    yield f"# {plain(title)}"
    pictures = []  # They go last, so that the page reads well as plain text too.
    for part in parts:
        if isinstance(part, Plot):
            pictures.append(b64encode(part.svg().encode()).decode())
            yield f"\n![{plain(part.title)}][plot-{len(pictures)}]"
            continue
        yield f"\n## {plain(part.title)}"
        if part.grid:
            yield from ("", line(part.grid[0]), "|---" * len(part.grid[0]) + "|", *map(line, part.grid[1:]))
        yield from (f"\n{plain(remark)}" for remark in part.remarks)
    yield from (f"\n[plot-{n}]: data:image/svg+xml;base64,{picture}" for n, picture in enumerate(pictures, 1))
