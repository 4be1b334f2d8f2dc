import numpy as np
import pytest

from tui_nn.scores import number_scores
from tui_nn.scores.comparison import compare

ERRORS = {
    "normal": lambda rng, rows: rng.normal(size=rows),
    "lognormal": lambda rng, rows: rng.lognormal(0, 1.5, rows),
    "cauchy": lambda rng, rows: rng.standard_cauchy(rows),
}


def rate(trials, draw, key="beats_it", units=None):
    rng = np.random.default_rng(0)
    return np.mean([compare("it", *np.square(draw(rng)), units)[key] for _ in range(trials)])


@pytest.mark.parametrize("rows", [12, 150])
@pytest.mark.parametrize("errors", ERRORS.values(), ids=ERRORS)
def test_equal_models_are_called_better_at_the_nominal_rate(errors, rows):
    assert 0.005 <= rate(400, lambda rng: (errors(rng, rows), errors(rng, rows))) <= 0.05


@pytest.mark.parametrize("errors", ERRORS.values(), ids=ERRORS)
def test_a_plainly_better_model_is_called_better_and_the_other_worse(errors):
    assert rate(60, lambda rng: (errors(rng, 60), 10 * errors(rng, 60))) > 0.7
    assert rate(60, lambda rng: (10 * errors(rng, 60), errors(rng, 60)), "worse_than_it") > 0.7


def test_one_huge_error_of_the_baseline_does_not_hide_a_lead():
    assert rate(60, lambda rng: (rng.normal(size=19), np.append(rng.normal(0, 4, 18), 1e4))) > 0.9


def test_a_yearly_peak_that_the_mean_misses():
    rng = np.random.default_rng(0)
    actual = np.where(np.arange(19) % 12 == 6, 400, 100) + rng.normal(0, 4, 19)
    scores = number_scores(actual, actual * rng.normal(1, 0.1, 19), 90, 400, baseline=125)
    assert scores["baseline_rms"] > 4 * scores["rms"]
    assert (scores["beats_baseline"], scores["worse_than_baseline"]) == (True, False)


@pytest.mark.parametrize(("wins", "losses", "better"), [(4, 0, False), (7, 0, True), (115, 100, False)])
def test_misses_are_compared_as_by_a_sign_test(wins, losses, better):
    ours = np.repeat([False, True, False], [wins, losses, 50])
    theirs = np.repeat([True, False, False], [wins, losses, 50])
    assert compare("it", ours, theirs) == {"beats_it": better, "worse_than_it": False}


def test_many_rows_of_few_subjects_are_little_evidence():
    units = np.repeat(np.arange(10), 30)

    def draw(rng):
        return rng.normal(size=(2, 10))[:, units] + rng.normal(0, 0.1, (2, 300))

    assert rate(100, draw) > 0.2
    assert rate(300, draw, units=units) <= 0.05
