import re
from base64 import b64decode
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from tui_nn.reporting.document import write_document
from tui_nn.reporting.plots import target_plots
from tui_nn.reporting.scores import score_lines
from tui_nn.reporting.svg import Plot
from tui_nn.settings import InputError, resolve
from tui_nn.table import prepare, read_table
from tui_nn.training import Training, fit

MARKUP = "<i>a|*b*[c](d)"


def trained(targets, classes=(MARKUP, "plain"), **chosen):
    rng = np.random.default_rng(0)
    x = rng.normal(size=200)
    frame = pd.DataFrame({f"x{MARKUP}": x, "week": rng.permutation(200), "y": x + rng.normal(size=200)})
    frame["kind"] = rng.choice(classes, 200)
    quick = {"preset": "plain", "mlp.hidden": [4], "stopping.max_epochs": 3, "data.targets": targets}
    settings = resolve(quick | chosen)
    table = read_table(frame, settings.data)
    return *fit(Training(prepare(table, settings), settings)), table


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), set(), []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, text):
        self.texts.append(text)


def test_the_page_is_complete_and_self_contained_and_keeps_text_as_text(tmp_path):
    model, results, _ = trained(["y", "kind"])
    write_document(tmp_path / "report.html", model, results, "t\x1b[31m")
    page = Page((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert not page.tags & {"i", "script", "link", "img"}
    assert not page.attributes & {"src", "href"}
    rms = dict(score_lines(results.report["targets"]["y"]["test"]))["Actual RMS"]
    assert {"t\\x1b[31m", MARKUP, f"x{MARKUP}", rms, "mlp.hidden", "[4]"} <= set(page.texts)
    titles = {text.split(" of ")[0] for text in page.texts if "test rows" in text}
    assert {"Scatter", "Residuals", "ROC", "Precision and recall", "Gains", "Lift", "Calibration"} <= titles


def test_markdown_holds_its_own_plots_and_escapes_text(tmp_path):
    write_document(
        tmp_path / "report.md", *trained(["kind"], classes=[MARKUP, *"abcdefghijklmn"])[:2], "title"
    )
    text = (tmp_path / "report.md").read_text(encoding="utf-8")
    assert "| &lt;i&gt;a\\|\\*b\\*\\[c\\](d) |" in text
    assert "most often taken for" in text
    pictures = dict(re.findall(r"^\[(plot-\d+)\]: data:image/svg\+xml;base64,(.*)", text, re.MULTILINE))
    assert re.findall(r"^!\[.*\]\[(.*)\]", text, re.MULTILINE) == list(pictures)
    assert len([ElementTree.fromstring(b64decode(picture)) for picture in pictures.values()]) == 7


def test_plots_show_the_test_rows_alone_and_a_series_in_time_order():
    _, results, table = trained(["y"], **{"data.order": "week"})
    scatter, _, series = target_plots(results, "y", in_time=True)
    test = results.samples["test"]
    assert np.array_equal(scatter.dots[0], results.actual["y"][test])
    by_week = test[np.argsort(list(map(int, table.text("week", test))))]
    assert np.array_equal(series.lines["actual"][1], results.actual["y"][by_week])


@pytest.mark.parametrize(("holdback", "sample"), [(0, "train"), (0.5, "out-of-fold")])
def test_without_test_rows_the_plots_say_what_they_show(holdback, sample):
    results = trained(["y"], **{"split.test": 0, "ensemble.holdback": holdback})[1]
    assert all(f"{sample} rows" in plot.title for plot in target_plots(results, "y", in_time=False))


def test_a_plot_of_very_many_rows_stays_small_and_keeps_its_outlier():
    x, y = np.arange(300_000.0), np.zeros(300_000)
    y[1234] = 1
    svg = Plot("", "", "", {"line": (x, y)}, dots=(x, y)).svg()
    assert len(svg) < 20_000
    assert " 39h0" in svg and " 38.9L" in svg


def test_a_document_tells_its_progress_and_cancelled_at_the_last_leaves_no_file(tmp_path):
    shares = []

    def cancel_at_the_last(share):
        shares.append(share)
        if share == 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_document(tmp_path / "report.html", *trained(["y", "kind"])[:2], "title", cancel_at_the_last)
    assert len(shares) > 6 and shares == sorted(shares)
    assert not list(tmp_path.iterdir())


def test_another_ending_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.html or \.md"):
        write_document(tmp_path / "report.pdf", *trained(["y"])[:2], "title")
