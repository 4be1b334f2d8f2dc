"""The stages of a training: search, pruning, warm start and refit, and the limits that they share."""
