"""From settings to the networks' recipes."""

from dataclasses import replace

import numpy as np

from tui_nn.engine.mlp.learners import OPTIMIZERS, optimizer_for
from tui_nn.engine.mlp.recipe import Recipe
from tui_nn.engine.mlp.shape import Shape
from tui_nn.engine.mlp.trials import LevenbergMarquardt
from tui_nn.engine.rows import Rows
from tui_nn.engine.stopping import Rules
from tui_nn.model import auto
from tui_nn.model.rules import rules_for
from tui_nn.settings import InputError, Mlp, Settings

CHECKS = 25  # in a whole training, when mlp.verify_rate is "auto"
FULL_BATCH_EPOCHS = 300  # when stopping.max_epochs is "auto"


def styles(mlp: Mlp) -> list[auto.Style]:
    """The styles that still differ once the user's own values have replaced theirs."""
    given = {key: getattr(mlp, key) for key in ("embedding", "dropout", "weight_decay")}
    fixed = {key: value for key, value in given.items() if value != "auto"}
    return list(dict.fromkeys(replace(style, **fixed) for style in auto.STYLES))


def recipe_and_rules(settings: Settings, style: auto.Style, rows: Rows) -> tuple[Recipe, Rules]:
    mlp = settings.mlp
    size = auto.Size(rows.most_learned, len(rows.continuous), int(rows.continuous.sum()), len(rows.targets))
    shape, batch = _shape(mlp, style, size, rows), _batch(settings, size)
    optimizer = optimizer_for(mlp.optimizer, batch)
    if optimizer is LevenbergMarquardt and shape.count > LevenbergMarquardt.MOST_WEIGHTS:
        raise InputError(
            f'mlp.optimizer = "lm" suits networks of up to {LevenbergMarquardt.MOST_WEIGHTS:,} weights, and this '
            f'one has {shape.count:,}. Make mlp.hidden smaller, with mlp.embedding = "none", or use "scg".'
        )
    named = {
        "auto": auto.epochs(size) if batch else FULL_BATCH_EPOCHS,
        "by_weights": max(2 * shape.count + 1, 100),
        "off": None,
    }
    limit = settings.stopping.max_epochs
    epochs = limit if isinstance(limit, int) else named[limit]
    schedule = mlp.schedule if batch and (epochs or mlp.schedule != "decay") else "constant"
    recipe = Recipe(
        shape,
        mlp.optimizer,
        batch,
        rate=optimizer.RATE if mlp.learning_rate == "auto" else mlp.learning_rate,
        momentum=mlp.momentum,
        weight_decay=style.weight_decay,
        dropout=style.dropout if batch else 0.0,
        schedule=schedule,
        schedule_epochs=epochs if epochs and schedule == "decay" else mlp.falling_epochs,
        final_rate=mlp.final_rate,
        keep=settings.stopping.keep,
    )
    every = mlp.verify_rate
    if every == "auto":  # patience counts epochs, so it needs to see each
        every = max(1, (epochs or 0) // CHECKS) if settings.stopping.patience == "off" else 1
    return recipe, rules_for(settings.stopping, epochs, every, bool(rows.most_checked), full_batch=not batch)


def _shape(mlp: Mlp, style: auto.Style, size: auto.Size, rows: Rows) -> Shape:
    if mlp.output == "softmax" and not all(head.classes for head in rows.heads):
        raise InputError('mlp.output = "softmax" is for classes, and a target is a number. Use "auto".')
    units = tuple(
        ("softmax" if head.classes else "identity") if mlp.output == "auto" else mlp.output
        for head in rows.heads
    )
    hidden = auto.hidden(size) if isinstance(mlp.hidden, str) else tuple(mlp.hidden)
    shape = Shape(size.features, hidden, mlp.activation, rows.heads, units)
    if (
        style.embedding == "none"
        or not size.continuous
        or not (width := auto.embedding_width(size, style.embedding))
    ):
        return shape
    embedded = tuple(np.flatnonzero(rows.continuous).tolist())
    return replace(shape, embedding=style.embedding, embedded=embedded, width=width)


def _batch(settings: Settings, size: auto.Size) -> int | None:
    """Rows per update, or None for the full batch."""
    mlp = settings.mlp
    if not OPTIMIZERS[mlp.optimizer].MINI_BATCHES and mlp.batch not in ("auto", "full"):
        raise InputError(
            f'mlp.optimizer = "{mlp.optimizer}" works on the full batch, so mlp.batch cannot be {mlp.batch!r}. '
            'Set mlp.batch to "full", or use "momentum" or "adam".'
        )
    match mlp.batch:
        case int(rows):
            return min(rows, size.rows)
        case "online":
            return 1
        case "by_cases":
            return _evenly(size.rows, min(max(size.rows // 10, 2), settings.max_cases))
        case "auto" if OPTIMIZERS[mlp.optimizer].MINI_BATCHES:
            return _evenly(size.rows, -(-size.rows // auto.batch(size)))
    return None


def _evenly(rows: int, batches: int) -> int:
    return -(-rows // batches)
