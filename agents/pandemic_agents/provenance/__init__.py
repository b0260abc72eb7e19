"""Which code played a game: ours, and the user's own."""
