"""How values become a network's features and outputs."""
