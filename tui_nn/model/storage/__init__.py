"""The container of model files, results and checkpoints, and the checks on what it holds."""
