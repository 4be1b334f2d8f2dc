"""The presets of formats 1 and 2, whose runs stored only what the user chose. Never edit them."""

OLD_PRESETS = {
    "auto": """
        ensemble.members = "auto"
        ensemble.holdback = 0.2
        stopping.max_epochs = "auto"
        [when.mlp]
        data.target_transform = "auto"
        scaling.inputs = "robust"
        mlp.hidden = "auto"
        mlp.activation = "auto"
        mlp.embedding = "auto"
        mlp.optimizer = "muon"
        mlp.schedule = "decay"
        mlp.weight_decay = "auto"
        mlp.dropout = "auto"
        mlp.relevance = "auto"
        mlp.verify_rate = "auto"
        ensemble.calibrate = true
        stopping.scope = "ensemble"
        stopping.keep = "auto"
        [when.muon]
        mlp.momentum = 0.85
        [when.sfam]
        sfam.vigilance = "auto"
        sfam.choice = "auto"
        sfam.max_rows = 20000
        sfam.max_nodes = 2500
        ensemble.holdback = 0.1
    """,
    "plain": """
        [when.sfam]
        sfam.shuffle = false
    """,
    "neunet": """
        ensemble.holdback = 0.2
        stopping.max_minutes = 1
        stopping.max_epochs = "off"
        [when.mlp]
        scaling.inputs = "normalized"
        scaling.target = "normalized"
        scaling.clip = true
        mlp.hidden = [10]
        mlp.activation = "sigmoid"
        mlp.optimizer = "momentum"
        mlp.verify_rate = 5
        stopping.keep = "best"
        [when.momentum]
        mlp.batch = "online"
        mlp.learning_rate = 0.05
        mlp.momentum = 0.5
        [when.sfam]
        sfam.shuffle = false
        ensemble.holdback = 0
    """,
    "spss": """
        data.missing = "drop"
        split.validation = 0.3
        stopping.patience = 1
        stopping.max_minutes = 15
        stopping.max_epochs = "by_weights"
        stopping.min_change = 1e-4
        stopping.min_error_ratio = 1e-3
        stopping.keep = "best"
        mlp.hidden = "search"
        mlp.activation = "tanh"
        mlp.optimizer = "scg"
        [when.momentum]
        mlp.batch = "by_cases"
        mlp.learning_rate = 0.4
        mlp.schedule = "falling"
    """,
    "asnn": """
        scaling.inputs = "normalized"
        mlp.hidden = [3]
        mlp.activation = "sigmoid"
        mlp.output = "sigmoid"
        mlp.optimizer = "supersab"
        ensemble.members = 64
        ensemble.holdback = 0.5
        ensemble.decision = "vote"
        ensemble.correction = "on"
        stopping.max_epochs = 1000
        stopping.keep = "best"
    """,
}
