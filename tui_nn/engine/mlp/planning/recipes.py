"""From settings to a network's recipe."""

from dataclasses import replace
from math import ceil

import numpy as np

from tui_nn.engine.data import EncodedData
from tui_nn.engine.mlp.architecture import Architecture
from tui_nn.engine.mlp.full_batch import LevenbergMarquardt
from tui_nn.engine.mlp.optimizer_table import OPTIMIZERS, optimizer_for
from tui_nn.engine.mlp.planning import effort, portfolio
from tui_nn.engine.mlp.ranks import Ranks
from tui_nn.engine.mlp.recipe import Recipe
from tui_nn.engine.planner import rules_for
from tui_nn.engine.stopping import Rules
from tui_nn.settings import InputError, Mlp, Settings

# The settings whose "auto" is filled in from the portfolio.
CONFIGURED = ("hidden", "activation", "ranks", "embedding", "weight_decay", "dropout", "relevance")
# When mlp.verify_rate is "auto", the errors are checked about this many times in all.
CHECKS = 20
# A long training is checked more often than that, so that a divergence is caught early.
MAX_EPOCHS_BETWEEN_CHECKS = 8
FULL_BATCH_EPOCHS = 300  # when stopping.max_epochs is "auto"


def configurations(settings: Settings, size: int) -> tuple[list[portfolio.Configuration], int]:
    """The portfolio for `size` training rows, and how many of its configurations `standard` trains.

    The user's values are put in, and the duplicates that this makes are dropped.
    """
    standard, further = portfolio.configurations(size, settings.searches)
    distinct: dict[str, portfolio.Configuration] = {}
    counts = []
    for part in (standard, further):
        for chosen in (_with_given(settings.mlp, chosen) for chosen in part):
            distinct.setdefault(repr([getattr(chosen, key) for key in CONFIGURED]), chosen)
        counts.append(len(distinct))
    return list(distinct.values()), counts[0]


def configuration(settings: Settings, recipe: int, size: int, outputs: int) -> portfolio.Configuration:
    """The configuration behind a recipe's number."""
    chosen = effort.configuration_of(recipe, configurations(settings, size)[0])
    return _with_given(settings.mlp, portfolio.for_outputs(chosen, outputs) if settings.searches else chosen)


def recipe_and_rules(
    settings: Settings, index: int, size: int, rows: EncodedData, member_rows: int | None = None
) -> tuple[Recipe, Rules]:
    """The recipe of this number, for `size` training rows, and its stopping rules.

    If `rows` is only a sample, `member_rows` tells how many rows each member will train on.
    """
    mlp, member_rows = settings.mlp, member_rows or rows.max_train_rows
    chosen = configuration(settings, index, size, len(rows.targets))
    architecture, batch = _architecture(mlp, chosen, size, rows), _batch(settings, size, member_rows)
    auto_epochs = portfolio.epochs(size, member_rows, settings.searches) if batch else FULL_BATCH_EPOCHS
    named = {
        "auto": round(auto_epochs * chosen.length),
        "by_weights": max(2 * architecture.weight_count + 1, 100),
        "off": None,
    }
    limit = settings.stopping.max_epochs
    epochs = limit if isinstance(limit, int) else named[limit]
    rate = chosen.learning_rate if mlp.optimizer == "muon" else optimizer_for(mlp.optimizer, batch).RATE
    schedule = mlp.schedule if batch and (epochs or mlp.schedule != "decay") else "constant"
    recipe = Recipe(
        architecture,
        mlp.optimizer,
        batch,
        rate=rate if mlp.learning_rate == "auto" else mlp.learning_rate,
        momentum=mlp.momentum,
        weight_decay=chosen.weight_decay,
        dropout=chosen.dropout if batch else 0.0,
        relevance=chosen.relevance if batch else 0.0,
        fading=chosen.fading,
        newton_steps=chosen.newton_steps,
        schedule=schedule,
        schedule_epochs=epochs if epochs and schedule == "decay" else mlp.falling_epochs,
        final_rate=mlp.final_rate,
        keep=settings.stopping.keep,
        frequency=chosen.frequency,
        swap_noise=chosen.swap_noise if batch else 0.0,
    )
    every = mlp.verify_rate
    if every == "auto":  # patience counts epochs, so it needs to see each
        every = 1
        if settings.stopping.patience == "off":
            every = min(ceil((epochs or 1) / CHECKS), round(MAX_EPOCHS_BETWEEN_CHECKS * chosen.length))
    return recipe, rules_for(
        settings.stopping, epochs, every, bool(rows.max_validation_rows), full_batch=not batch
    )


def _with_given(mlp: Mlp, chosen: portfolio.Configuration) -> portfolio.Configuration:
    given = {key: value for key in CONFIGURED if (value := getattr(mlp, key)) not in ("auto", "search")}
    return replace(chosen, **given)


def _architecture(mlp: Mlp, chosen: portfolio.Configuration, size: int, rows: EncodedData) -> Architecture:
    if mlp.output == "softmax" and not all(head.classes for head in rows.heads):
        raise InputError('mlp.output = "softmax" is for classes, and a target is a number. Use "auto".')
    natural = ("softmax" if head.classes else "identity" for head in rows.heads)
    units = tuple(unit if mlp.output == "auto" else mlp.output for unit in natural)
    architecture = Architecture(
        len(rows.continuous), tuple(chosen.hidden), chosen.activation, rows.heads, units
    )
    numbers = tuple(np.flatnonzero(rows.continuous).tolist())
    if chosen.ranks == "on":
        # The training rows come first among the encoded rows.
        ranks = rows.derived(
            chosen.pairing, lambda: Ranks.fit(rows.x[:size], rows.continuous, chosen.pairing)
        )
        architecture = replace(architecture, features=ranks.feature_count, ranks=ranks)
        numbers = tuple(ranks.ranked.tolist())
    if chosen.embedding != "none" and 0 < len(numbers) <= chosen.max_embedded // 2:
        width = min(chosen.width, chosen.max_embedded // len(numbers))
        architecture = replace(architecture, embedding=chosen.embedding, embedded=numbers, width=width)
    if mlp.optimizer == "lm" and architecture.weight_count > (limit := LevenbergMarquardt.MAX_WEIGHTS):
        raise InputError(
            f'mlp.optimizer = "lm" suits networks of up to {limit:,} weights, and this one has '
            f"{architecture.weight_count:,}. Make mlp.hidden smaller, "
            'set mlp.embedding to "none", or use "scg".'
        )
    return architecture


def _batch(settings: Settings, size: int, member_rows: int) -> int | None:
    """Rows per update, or None for the full batch. Automatic batches are cut evenly."""
    mlp = settings.mlp
    if not OPTIMIZERS[mlp.optimizer].MINI_BATCHES and mlp.batch not in ("auto", "full"):
        raise InputError(
            f'mlp.optimizer = "{mlp.optimizer}" works on the full batch, so mlp.batch cannot be '
            f'{mlp.batch!r}. Set mlp.batch to "full", or use "momentum" or "adam".'
        )
    match mlp.batch:
        case int(rows):
            return min(rows, member_rows)
        case "online":
            return 1
        case "by_cases":
            return ceil(member_rows / min(max(member_rows // 10, 2), settings.max_cases))
        case "auto" if OPTIMIZERS[mlp.optimizer].MINI_BATCHES:
            return ceil(member_rows / ceil(member_rows / portfolio.batch(size, settings.searches)))
    return None
