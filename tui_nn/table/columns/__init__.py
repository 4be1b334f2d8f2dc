"""How cells become numbers, dates and levels."""
