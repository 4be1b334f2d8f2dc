"""Cross-validation and backtests."""
