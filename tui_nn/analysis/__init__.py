"""Work on a trained model: explaining, validating and forecasting."""
