"""Stacked multilayer perceptrons. Every array is float32, members first and rows last."""
