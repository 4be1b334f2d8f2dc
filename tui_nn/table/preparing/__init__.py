"""From a table and settings to a dataset: the columns' roles and kinds, and remarks on them."""
