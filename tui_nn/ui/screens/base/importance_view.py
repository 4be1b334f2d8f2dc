"""The inputs' importance as bars. Explain and Results both show it."""

from tui_nn.analysis.explain.explainer import Importance
from tui_nn.reporting.formatting import percent
from tui_nn.ui.screens.base.view_page import View
from tui_nn.ui.widgets.facts import GAP, Fact, aside, key_hint
from tui_nn.ui.widgets.grid import bar_field, field


def importance_view(found: Importance) -> View:
    """Each input's share of the permutation importance, with a whisker for its uncertainty."""
    shares = list(found.shares.values())
    margins = [found.margins[name] for name in found.shares]
    fields = [
        field("input", list(found.shares), max_width=14, max_fraction=0.4),
        field("share", [*map(percent, shares)], right=True),
        bar_field("", shares, margins),
    ]
    facts = [
        Fact(
            f"How much worse the model does on {found.rows:,} {found.sample} rows when an input is shuffled."
        ),
        GAP,
        aside("A whisker ends where the share could be, at 95% confidence."),
        GAP,
        aside("This shows what the model uses, which need not be a cause."),
        GAP,
        key_hint("Enter", "shows its response"),
    ]

    def caption(row: int, column: int) -> str:
        return f"{list(found.shares)[row]}: {percent(shares[row])} ± {100 * margins[row]:.1f}"

    return View(
        title="Importance", fields=fields, rows=len(shares), facts=facts, facts_title="About", caption=caption
    )
