"""Views that break the errors down, which a large terminal adds to Results."""

import numpy as np

from tui_nn.reporting.formatting import figure
from tui_nn.reporting.scores import class_table
from tui_nn.ui.screens.base.view_page import View
from tui_nn.ui.state.open_run import Sample
from tui_nn.ui.widgets.grid import bar_field, field

BINS = 11


def class_table_view(sample: Sample) -> View:
    """Each class's rows, precision, recall and F1."""
    assert sample.scores
    columns = zip(*class_table(sample.scores, sample.classes.classes), strict=True)
    fields = [
        field(title, cells, right=index > 0, max_width=12) for index, (title, *cells) in enumerate(columns)
    ]
    return View(title="By class", fields=fields, rows=len(sample.classes.classes))


def error_histogram_view(sample: Sample) -> View:
    """A histogram of predicted minus actual, centred on 0. Its end bins also hold the rows beyond them."""
    differences = (sample.numbers.predicted - sample.actual)[sample.known]
    reach = float(np.quantile(abs(differences), 0.99)) or 1
    counts, _ = np.histogram(differences.clip(-reach, reach), BINS, (-reach, reach))
    centres = (np.arange(BINS) - BINS // 2) * 2 * reach / BINS
    fields = [
        field("difference", [figure(centre, 2) for centre in centres[::-1]], right=True),
        field("rows", [f"{count:,}" for count in counts[::-1]], right=True),
        bar_field("", counts[::-1].tolist()),
    ]
    return View(title="Spread of the errors", fields=fields, rows=BINS)
