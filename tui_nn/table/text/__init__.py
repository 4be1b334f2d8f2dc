"""Free text as numbers: its terms, their TF-IDF weights, and a linear model of the targets."""
