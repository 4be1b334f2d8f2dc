"""Which rows train, validate and test, and which are left out."""
