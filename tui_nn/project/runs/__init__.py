"""A run's folder, and training in it: the lock, history, checkpoint and hand-over."""
