"""The search that an effort pays for. It is a list of trials, and a lower effort's list is its beginning.

Wave 0 is `standard`. Wave 1 tries the rest of the portfolio as briefly. Each later wave takes the few
configurations that have earned the most weight so far, and promotes them to the next level, at which they
are wider and train longer. The portfolio itself is level 0.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from statistics import mean

from tui_nn.engine.mlp.planning.portfolio import Configuration
from tui_nn.engine.planner import Trial

PROMOTED_PER_WAVE = 4
# A recipe's number is its level times this, plus its configuration's index in the portfolio.
LEVEL_STRIDE = 100
# Later levels are no wider than level 1, so predictions stay quick.
PROMOTED_WIDTH_FACTOR = 1.5
PROMOTED_RATE_FACTOR = 0.75
# A long training needs more regularization on noisy rows but not on clean ones, so only odd levels get it.
REGULARIZED_DECAY_FACTOR = 2.0
REGULARIZED_DROPOUT = 0.1


def schedule(portfolio: list[Configuration], standard_count: int, effort: float) -> list[Trial]:
    """The trials that fit into `effort` times the work of the first `standard_count`; at least one."""
    budget = effort * sum(configuration.work for configuration in portfolio[:standard_count])
    trials: list[Trial] = []
    for trial in _all_trials(portfolio, standard_count):
        if trials and sum(each.work for each in [*trials, trial]) > budget:
            break
        trials.append(trial)
    return trials


def configuration_of(recipe: int, portfolio: list[Configuration]) -> Configuration:
    """The configuration behind a recipe's number."""
    level, index = divmod(recipe, LEVEL_STRIDE)
    # Settings that change when a model is trained further can make two configurations one.
    return at_level(portfolio[index % len(portfolio)], level)


def promoted(ranking: list[int], level: int) -> list[int]:
    """The recipes in `ranking` raised to `level`, in order, leaving out any that are in it already."""
    recipes = dict.fromkeys(level * LEVEL_STRIDE + recipe % LEVEL_STRIDE for recipe in ranking)
    return [recipe for recipe in recipes if recipe not in ranking]


def length_factor(level: int) -> int:
    """Level 1 trains three times as long as level 0, and each further level twice as long again."""
    return 3 << (level - 1) if level else 1


def at_level(configuration: Configuration, level: int) -> Configuration:
    """A configuration of the portfolio, as it trains at a level."""
    if not level:
        return configuration
    longer = replace(
        configuration,
        hidden=tuple(round(units * PROMOTED_WIDTH_FACTOR) for units in configuration.hidden),
        length=configuration.length * length_factor(level),
        learning_rate=configuration.learning_rate * PROMOTED_RATE_FACTOR,
    )
    if level % 2 == 0:
        return longer
    return replace(
        longer,
        weight_decay=longer.weight_decay * REGULARIZED_DECAY_FACTOR,
        dropout=max(longer.dropout, REGULARIZED_DROPOUT),
    )


def _all_trials(portfolio: list[Configuration], standard_count: int) -> Iterator[Trial]:
    for index, configuration in enumerate(portfolio):
        yield Trial(wave=int(index >= standard_count), work=configuration.work, recipe=index)
    for level in count(1):
        # Which configurations will be promoted is not known beforehand.
        work = mean(at_level(configuration, level).work for configuration in portfolio)
        yield from [Trial(wave=level + 1, work=work)] * min(PROMOTED_PER_WAVE, len(portfolio))
