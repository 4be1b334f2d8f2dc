"""Rows in time: periods, lags and drift."""
