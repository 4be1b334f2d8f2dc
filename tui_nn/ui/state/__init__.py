"""What the app knows and does in the background. It draws nothing, and tells the shell by messages."""
