"""From settings and a table to what is trained: targets, recipes, stopping rules and groups of members."""
