"""From settings to a network's recipe."""

from dataclasses import replace
from math import ceil

import numpy as np

from tui_nn.engine.data import EncodedData
from tui_nn.engine.mlp.architecture import Architecture
from tui_nn.engine.mlp.full_batch import LevenbergMarquardt
from tui_nn.engine.mlp.learners import OPTIMIZERS, optimizer_for
from tui_nn.engine.mlp.planning import portfolio
from tui_nn.engine.mlp.recipe import Recipe
from tui_nn.engine.planner import rules_for
from tui_nn.engine.stopping import Rules
from tui_nn.settings import InputError, Mlp, Settings

CONFIGURED = ("hidden", "activation", "embedding", "weight_decay", "dropout", "relevance")
CHECKS, SPARSEST = 20, 8  # when mlp.verify_rate is "auto": most checks in all, and most epochs between two
FULL_BATCH_EPOCHS = 300  # when stopping.max_epochs is "auto"


def configurations(mlp: Mlp, size: int) -> list[portfolio.Configuration]:
    """The styles for so many training rows that still differ once the user's values have replaced theirs."""
    given = {key: value for key in CONFIGURED if (value := getattr(mlp, key)) not in ("auto", "search")}
    distinct: dict[str, portfolio.Configuration] = {}
    for style in (replace(style, **given) for style in portfolio.configurations(size)):
        distinct.setdefault(repr([getattr(style, key) for key in CONFIGURED]), style)
    return list(distinct.values())


def recipe_and_rules(settings: Settings, index: int, size: int, rows: EncodedData) -> tuple[Recipe, Rules]:
    mlp = settings.mlp
    style = configurations(mlp, size)[index]
    architecture, batch = _shape(mlp, style, rows), _batch(settings, size, rows.max_train_rows)
    named = {
        "auto": portfolio.epochs(size, rows.max_train_rows) if batch else FULL_BATCH_EPOCHS,
        "by_weights": max(2 * architecture.weight_count + 1, 100),
        "off": None,
    }
    limit = settings.stopping.max_epochs
    epochs = limit if isinstance(limit, int) else named[limit]
    rate = style.learning_rate if mlp.optimizer == "muon" else optimizer_for(mlp.optimizer, batch).RATE
    schedule = mlp.schedule if batch and (epochs or mlp.schedule != "decay") else "constant"
    recipe = Recipe(
        architecture,
        mlp.optimizer,
        batch,
        rate=rate if mlp.learning_rate == "auto" else mlp.learning_rate,
        momentum=mlp.momentum,
        weight_decay=style.weight_decay,
        dropout=style.dropout if batch else 0.0,
        relevance=style.relevance if batch else 0.0,
        fading=style.fading,
        newton_steps=style.newton_steps,
        schedule=schedule,
        schedule_epochs=epochs if epochs and schedule == "decay" else mlp.falling_epochs,
        final_rate=mlp.final_rate,
        keep=settings.stopping.keep,
    )
    every = mlp.verify_rate
    if every == "auto":  # patience counts epochs, so it needs to see each
        every = min(ceil((epochs or 1) / CHECKS), SPARSEST) if settings.stopping.patience == "off" else 1
    return recipe, rules_for(
        settings.stopping, epochs, every, bool(rows.max_validation_rows), full_batch=not batch
    )


def _shape(mlp: Mlp, style: portfolio.Configuration, rows: EncodedData) -> Architecture:
    if mlp.output == "softmax" and not all(head.classes for head in rows.heads):
        raise InputError('mlp.output = "softmax" is for classes, and a target is a number. Use "auto".')
    natural = ("softmax" if head.classes else "identity" for head in rows.heads)
    units = tuple(unit if mlp.output == "auto" else mlp.output for unit in natural)
    architecture = Architecture(
        len(rows.continuous), tuple(style.hidden), style.activation, rows.heads, units
    )
    numbers = tuple(np.flatnonzero(rows.continuous).tolist())
    if style.embedding != "none" and 0 < len(numbers) <= style.most_embedded // 2:
        width = min(style.width, style.most_embedded // len(numbers))
        architecture = replace(architecture, embedding=style.embedding, embedded=numbers, width=width)
    if mlp.optimizer == "lm" and architecture.weight_count > (most := LevenbergMarquardt.MAX_WEIGHTS):
        raise InputError(
            f'mlp.optimizer = "lm" suits networks of up to {most:,} weights, and this one has '
            f"{architecture.weight_count:,}. Make mlp.hidden smaller, "
            'set mlp.embedding to "none", or use "scg".'
        )
    return architecture


def _batch(settings: Settings, size: int, learnt: int) -> int | None:
    """Rows per update, or None for the full batch. Automatic batches are cut evenly."""
    mlp = settings.mlp
    if not OPTIMIZERS[mlp.optimizer].MINI_BATCHES and mlp.batch not in ("auto", "full"):
        raise InputError(
            f'mlp.optimizer = "{mlp.optimizer}" works on the full batch, so mlp.batch cannot be '
            f'{mlp.batch!r}. Set mlp.batch to "full", or use "momentum" or "adam".'
        )
    match mlp.batch:
        case int(rows):
            return min(rows, learnt)
        case "online":
            return 1
        case "by_cases":
            return ceil(learnt / min(max(learnt // 10, 2), settings.max_cases))
        case "auto" if OPTIMIZERS[mlp.optimizer].MINI_BATCHES:
            return ceil(learnt / ceil(learnt / portfolio.batch(size)))
    return None
