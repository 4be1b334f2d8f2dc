"""Settings of the networks, their ensemble and its training."""

from typing import Annotated, Literal

from pydantic import Field

from tui_nn.settings.values import (
    Auto,
    Count,
    NotNegative,
    Off,
    OneOrMore,
    Positive,
    Section,
    Share,
    Switch,
    Whole,
    Words,
    setting,
)

Sizes = Annotated[list[Count], OneOrMore, Words("a list of layer sizes, such as [64, 32]")]
Unit = Annotated[float, Field(strict=True, ge=0, le=1), Words("a number from 0 to 1")]
Rate = Annotated[float, Field(strict=True, gt=0, le=1), Words("a number above 0, at most 1")]
Epsilon = Annotated[float, Field(strict=True, ge=-0.1, le=0.1), Words("a number from -0.1 to 0.1")]
Level = Annotated[float, Field(strict=True, gt=0, lt=1), Words("a number between 0 and 1")]
Costs = Annotated[dict[str, Positive], Words("a cost above 0 per class, such as {fraud = 20}")]


class Mlp(Section):
    """The networks' architecture and optimizer."""

    hidden: Literal["auto", "search"] | Sizes = setting(
        [100], "Units in each hidden layer. auto follows the table's size; search tries one layer of 1 to 50."
    )
    activation: Literal["auto", "relu", "elu", "tanh", "sigmoid"] = setting(
        "relu", "The hidden units' function. auto differs from recipe to recipe."
    )
    output: Literal["auto", "identity", "softmax", "tanh", "sigmoid"] = setting(
        "auto", "The output units' function. auto is identity for a number and softmax for classes."
    )
    ranks: Literal["auto", "off", "on"] = setting(
        "off", "Read numbers by their rank, with the differences of correlated ones. auto differs by recipe."
    )
    embedding: Literal["auto", "none", "bins", "cosine"] = setting(
        "none", "Extra features made from each number input. auto trains a recipe with each."
    )
    skip: Switch = setting(
        False, "Add a linear skip connection from the unsquashed inputs on which a number depends linearly."
    )
    optimizer: Literal["adam", "muon", "momentum", "scg", "supersab", "rprop", "quickprop", "lm"] = setting(
        "adam", "How weights are updated. The last five work on the full batch."
    )
    batch: Literal["auto", "online", "full", "by_cases"] | Count = setting(
        "auto",
        "Rows per update. auto follows the table's size and the optimizer; by_cases follows max_cases.",
    )
    learning_rate: Auto | Positive = setting("auto", "The step size. auto is the optimizer's own.")
    momentum: Share = setting(0.9, "The share of the last update that carries on.")
    schedule: Literal["constant", "falling", "decay"] = setting(
        "constant",
        "The rate over time, in online and mini-batch training. falling reaches final_rate after "
        "falling_epochs; decay warms up, then reaches 0 at max_epochs.",
    )
    final_rate: Positive = setting(0.001, "Where the falling schedule ends.")
    falling_epochs: Count = setting(10, "How long the falling schedule takes.")
    weight_decay: Auto | NotNegative = setting(0.0, "Decoupled weight decay, for adam and muon.")
    dropout: Auto | Share = setting(
        0.0, "The share of hidden units silenced per row, in mini-batch training."
    )
    relevance: Auto | NotNegative = setting(
        0.0, "How fast inputs that tell nothing fade out, in mini-batch training. 0 is never; try 1."
    )
    verify_rate: Auto | Count = setting(
        1, "Epochs between checks of the errors and the rules. auto makes about 20 checks in all."
    )


class Sfam(Section):
    """The parameters of Simplified Fuzzy ARTMAP."""

    vigilance: Auto | Unit = setting(0.0, "rho: how well a row must match a node. auto tries several.")
    choice: Auto | Positive = setting(0.001, "alpha: larger values favour small nodes. auto tries several.")
    learning_rate: Rate = setting(1.0, "beta: how far a node grows towards a row.")
    match_epsilon: Epsilon = setting(
        -0.001, "epsilon of match tracking. Below 0, training converges even on conflicting rows."
    )
    max_rows: Off | Count = setting(
        "off", "Each voter learns only so many rows, its own draw. On noisy rows, time grows with the square."
    )
    max_nodes: Off | Count = setting(
        "off", "A voter stops at so many nodes. Noisy rows add nodes without end, and time with them."
    )
    shuffle: Switch = setting(
        True, "Give each voter its own row order. Otherwise the first takes the file's."
    )


class Ensemble(Section):
    """How many members there are, and how they are combined."""

    members: Auto | Count = setting(
        1, "How many networks or voters. auto is at least five networks, or 20 voters."
    )
    holdback: Share = setting(0.0, "Each member's own validation share, when split.validation is 0.")
    decision: Literal["mean", "vote"] = setting(
        "mean", "Decide a class by the mean output or by majority vote."
    )
    calibrate: Switch = setting(False, "Calibrate class probabilities on validation rows.", only="mlp")
    correction: Literal["auto", "on", "off"] = setting(
        "off", "Associative correction by the nearest training rows. auto uses it where it clearly helps."
    )
    neighbours: Auto | Whole = setting("auto", "k: how many training rows make the correction.")
    sigma: Auto | NotNegative = setting("auto", "How sharply the correction favours the nearest rows.")
    prune: Switch = setting(False, "Drop the least sensitive inputs one by one, and keep the best set.")


class Stopping(Section):
    """When training stops, and which weights it keeps."""

    patience: Off | Count = setting("off", "Stop after this many steps with no new lowest error.")
    watch: Literal["auto", "training", "both"] = setting(
        "auto", "The sample that the rules watch. auto is the validation sample if there is one."
    )
    max_minutes: Off | Positive = setting("off", "Stop after this much time.")
    max_epochs: Literal["auto", "by_weights", "off"] | Count = setting(
        200, "Stop after this many epochs or cycles. auto follows the table's size, by_weights the network's."
    )
    min_change: Off | Positive = setting(
        "off", "Stop when the training error changes by less than this share."
    )
    min_error_ratio: Off | Positive = setting(
        "off", "Stop when the training error is below this share of the null model's."
    )
    scope: Literal["member", "ensemble"] = setting(
        "member", "Each member stops alone, or all the members of a recipe together."
    )
    keep: Literal["auto", "best", "last"] = setting(
        "last",
        "Keep the weights at the lowest watched error, or the last ones. "
        "auto is best, but takes those at the end of the decay schedule if they are nearly as good.",
        only="mlp",
    )


class Decision(Section):
    """How the ensemble's outputs become decisions and intervals."""

    costs: Costs = setting(
        {}, "The cost of missing each class. It moves the decision, not the probabilities."
    )
    limits: Switch = setting(
        False,
        "Keep a number within its limits: 0 if it is never negative, and an end on which rows pile up.",
        only="mlp",
    )
    interval: Level = setting(0.9, "The share of rows that a number's interval should cover.", only="mlp")
