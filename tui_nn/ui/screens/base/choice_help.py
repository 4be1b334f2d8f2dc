"""What each fixed value of a setting means, for the menus that choose one."""

CHOICE_HELP = {
    "model": {
        "mlp": "Neural networks, for numbers and classes. The usual choice.",
        "sfam": "Fuzzy ARTMAP: quick, with readable rules. Classes only.",
    },
    "preset": {
        "auto": "A blend of varied networks, with every safeguard. Best.",
        "plain": "One textbook network, as a baseline.",
        "neunet": "NeuNet Pro: one sigmoid layer that you steer by hand.",
        "spss": "SPSS's Multilayer Perceptron, with its defaults.",
        "asnn": "Many small networks that vote, with associative correction.",
    },
    "effort": {
        "quick": "A first look, for a quarter of the work.",
        "standard": "A good blend of recipes.",
        "best": "A wide search, for up to 15 times the work.",
        "off": "No search: train the settings as they are.",
    },
    "data.missing": {"impute": "Fill the blank in, and keep the row.", "drop": "Leave the row out."},
    "data.user_missing": {"exclude": "They count as blanks.", "include": "They count as levels."},
    "data.target_transform": {
        "auto": "Take the logarithm where it suits the target.",
        "log": "Always take the logarithm.",
        "none": "Learn the target as it is.",
    },
    "data.date_order": {
        "auto": "As the dates themselves show.",
        "day_first": "01/02/2024 is 1 February.",
        "month_first": "01/02/2024 is 2 January.",
    },
    "split.method": {
        "auto": "By time or by subject where the rows call for it.",
        "random": "Deal the rows at random.",
        "ordered": "Test on the last rows.",
        "ranges": "Use the row numbers that you list.",
        "column": "A column's sign gives each row's sample.",
        "group": "Rows that share a column's value stay together.",
    },
    "scaling.inputs": {
        "robust": "By the median and the quartiles. Outliers are tamed.",
        "standardized": "To mean 0 and deviation 1.",
        "normalized": "From 0 to 1.",
        "adjusted_normalized": "From -1 to 1.",
        "none": "As they are.",
    },
    "mlp.activation": {
        "auto": "It differs from recipe to recipe.",
        "relu": "Zero below 0, and linear above.",
        "elu": "Like relu, but smooth below 0.",
        "tanh": "An S-curve from -1 to 1.",
        "sigmoid": "An S-curve from 0 to 1.",
    },
    "mlp.optimizer": {
        "adam": "A step size for each weight. Mini-batches.",
        "muon": "Orthogonalized updates. Mini-batches.",
        "momentum": "Classic backpropagation.",
        "scg": "Scaled conjugate gradient. Full batch.",
        "supersab": "A rate for each weight, by its gradient's sign. Full batch.",
        "rprop": "Steps by the gradient's sign alone. Full batch.",
        "quickprop": "A parabola for each weight. Full batch.",
        "lm": "Levenberg-Marquardt, for small networks. Full batch.",
    },
    "ensemble.decision": {"mean": "The class of highest mean probability.", "vote": "The members' majority."},
}
CHOICE_HELP["scaling.target"] = CHOICE_HELP["scaling.inputs"]
