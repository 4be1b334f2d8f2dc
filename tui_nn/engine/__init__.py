"""Members and how they learn, on arrays alone."""
