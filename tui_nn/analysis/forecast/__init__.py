"""The next periods of a time series."""
