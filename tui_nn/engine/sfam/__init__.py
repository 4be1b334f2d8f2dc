"""Simplified Fuzzy ARTMAP."""
