import numpy as np
import pytest

from tui_nn.charts import Chart, Layer, Span, Viewport, bar, draw, sparkline
from tui_nn.charts.dots import braille_bits
from tui_nn.charts.figures import learning_curve_chart, scatter

UNIT = Viewport(Span(0, 1), Span(0, 1))


def layer(x, y, form="line"):
    return Layer("", np.array(x, float), np.array(y, float), "", "o", form)


def lit(picture):
    rows, columns = np.nonzero(picture.characters[: picture.height] == "o")
    return set(zip((columns - picture.left).tolist(), (picture.height - 1 - rows).tolist(), strict=True))


@pytest.mark.parametrize("size", [(47, 18), (150, 55), (9, 3)])
def test_each_point_is_drawn_in_the_cell_that_the_viewport_maps_it_to(size):
    x, y = np.random.default_rng(0).uniform(-0.5, 1.5, (2, 300))
    x[:3] = np.nan, np.inf, 1e300
    picture = draw(Chart("", [layer(x, y, "points")]), UNIT, *size, plain=True)
    inside = [(a, b) for a, b in zip(x, y, strict=True) if 0 <= a < 1 and 0 <= b < 1]
    assert lit(picture) == {(int(a * picture.width), int(b * picture.height)) for a, b in inside}
    assert picture.layers.shape == picture.characters.shape


@pytest.mark.parametrize("size", [(60, 16), (47, 19), (150, 55), (61, 13)])
@pytest.mark.parametrize("value", [0, 20, 40, 60, 80, 100])
def test_a_tick_is_level_with_a_point_of_its_value(size, value):
    chart, span = Chart("", [layer([value], [value], "points")]), Span(-2, 102)
    lines = ["".join(line) for line in draw(chart, Viewport(span, span), *size, plain=True).characters]
    level = next(line for line in lines if "o" in line)
    assert level.split("┤")[0].strip() == str(value)
    assert lines[-2][level.index("o")] == "┬"
    assert str(value) in lines[-1][level.index("o") - 3 : level.index("o") + 3]


def test_a_fuller_cell_is_drawn_hotter():
    x = [0.1] + [0.5] * 10 + [0.9] * 1000
    picture = draw(Chart("", [layer(x, x, "density")]), UNIT, 40, 12)
    assert picture.heat.T[picture.heat.T >= 0].tolist() == [0, 1, 4]


def test_a_band_fills_the_cells_between_its_edges_or_else_draws_them():
    band = Layer("", np.array([0, 1.0]), np.full(2, 0.32), "", "o", "band", np.full(2, 0.68))
    tinted = draw(Chart("", [band]), UNIT, 40, 12, plain=True, tinted=True)
    assert (set(np.nonzero(tinted.bands == 0)[0]), lit(tinted)) == ({3, 4, 5, 6}, set())
    assert {row for _, row in lit(draw(Chart("", [band]), UNIT, 40, 12, plain=True))} == {3, 6}


def test_a_long_series_keeps_its_one_spike():
    y = np.full(10**6, 0.1)
    y[654_321] = 0.95
    bits = braille_bits(layer(np.linspace(0, 1, 10**6), y), UNIT, 50, 10)
    assert np.flatnonzero(bits[9]).tolist() == [32]


def test_a_line_still_crosses_a_view_that_holds_none_of_its_points():
    view = Viewport(Span(0.5, 0.5001), Span(0.5, 0.5001))
    cells = lit(draw(Chart("", [layer([0, 1], [0, 1])]), view, 40, 12, plain=True))
    assert {row for _, row in cells} == set(range(10))


@pytest.mark.parametrize("values", [[], [np.nan], [0, 0], [5e-12, 6e-12], [1e15, 1e15 + 1], [-1e30, 1e30]])
def test_awkward_values_are_drawn_inside_the_view(values):
    values = np.array(values, float)
    chart = scatter(values, values, None)
    picture = draw(chart, chart.full_view, 60, 12, plain=True)
    assert bool(lit(picture)) == bool(np.isfinite(values).any())


def test_a_log_scale_skips_errors_of_zero():
    points = np.array([[1, 100, np.nan, 100, 100], [2, 1, np.nan, 1, 1], [3, 0, np.nan, 0, 0]])
    chart = learning_curve_chart(points, "RMS", None, log=True)
    assert [each.finite[1].tolist() for each in chart.layers] == [[2, 0]]
    assert chart.y_text(2) == "100"


def test_zoom_and_pan_stay_inside_the_whole():
    full_view = Span(0, 100)
    assert full_view.zoomed(0.5, 0.9, full_view) == Span(50, 100)
    assert Span(50, 100).panned(-0.25, full_view) == Span(37.5, 87.5)
    assert Span(50, 100).zoomed(4, 0.5, full_view) == full_view
    span = full_view
    for _ in range(200):
        span = span.zoomed(0.5, 0.5, full_view)
    assert len(set(span.ticks(6))) > 1


def test_bars():
    assert bar(0.5, 4) == "■■··"
    assert sparkline([0, 1, 1000]) == " ▁▇"
