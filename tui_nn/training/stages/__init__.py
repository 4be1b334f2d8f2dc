"""The stages of a training: search, waves, pruning, warm start and refit, and their shared limits."""
