"""The pictures and tables of a run's results. Each is a function from a sample to a `View`."""
