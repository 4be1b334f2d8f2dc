"""What several screens offer to do: each action asks its questions, and then starts the work."""
