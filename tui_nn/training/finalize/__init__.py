"""From trained members to a model: out-of-fold predictions, weights, calibration and intervals."""
