"""From the settings and the table's size to networks that are ready to train."""
