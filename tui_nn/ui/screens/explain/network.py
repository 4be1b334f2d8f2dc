"""The view of an MLP ensemble's architectures: a list of them, over a diagram of the one under the cursor."""

from collections import Counter
from functools import partial
from itertools import groupby

from tui_nn.charts.network import UNIT, network_diagram
from tui_nn.engine.mlp.architecture import Architecture
from tui_nn.engine.mlp.ensemble import MlpEnsemble
from tui_nn.model import Model
from tui_nn.ui.screens.base.view_page import View
from tui_nn.ui.widgets.facts import GAP, Fact, aside
from tui_nn.ui.widgets.grid import field
from tui_nn.ui.widgets.lines import Line, fit, length

LABEL_LINES = 2


def network_view(model: Model, *, plain: bool) -> View:
    """Each architecture with the number of members that have it, the commonest first."""
    counts: Counter[Architecture] = Counter()
    for stack in model.stacks:
        if isinstance(stack, MlpEnsemble):
            counts[stack.architecture] += len(stack)
    kinds = [kind for kind, _ in counts.most_common()]
    fields = [
        field("members", [str(counts[kind]) for kind in kinds], right=True),
        field("hidden", [f"{'-'.join(map(str, kind.hidden))} {kind.activation}" for kind in kinds]),
        field("weights", [f"{kind.weight_count:,}" for kind in kinds], right=True),
        field("embedding", [kind.embedding if kind.embedded else "" for kind in kinds]),
    ]
    facts = [
        Fact("Members", f"{counts.total():,}"),
        Fact("Architectures", f"{len(kinds):,}"),
        Fact("Weights in all", f"{sum(kind.weight_count * count for kind, count in counts.items()):,}"),
        GAP,
        Fact("Each member is one network. The model blends their outputs."),
        GAP,
        aside("Each unit feeds every unit of the next layer. The diagram draws a few of them."),
    ]
    return View(
        title="Networks",
        fields=fields,
        rows=len(kinds),
        facts=facts,
        facts_title="The ensemble",
        drawing=lambda row: partial(_diagram, kinds[row], plain),
    )


def _diagram(kind: Architecture, plain: bool, width: int, height: int) -> list[Line]:
    layers = [(kind.features, "features")]
    if kind.embedded:
        layers.append((kind.sizes[0], kind.embedding))
    layers += [(units, kind.activation) for units in kind.hidden]
    layers.append((kind.sizes[-1], "+".join(dict.fromkeys(kind.output_units))))
    sizes = [size for size, _ in layers]
    characters, columns = network_diagram(sizes, width, max(height - LABEL_LINES, 1), plain=plain)
    colours = {columns[0]: "bold cyan", columns[-1]: "bold magenta"}

    lines: list[Line] = []
    for row in characters.tolist():
        line: Line = []
        for is_unit, run in groupby(row, key=UNIT.__eq__):
            line.append(("".join(run), colours.get(length(line), "bold blue") if is_unit else "faint"))
        lines.append(line)
    room = max(columns[1] - columns[0] - 1, 1)
    for texts, style in ([f"{size:,}" for size in sizes], "bold"), ([name for _, name in layers], "dim"):
        line = []
        for x, text in zip(columns, texts, strict=True):
            label = fit(text, room).strip()
            line.append((" " * (x - len(label) // 2 - length(line)) + label, style))
        lines.append(line)
    return lines
