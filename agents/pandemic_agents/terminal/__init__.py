"""A game at the terminal, for one person or several."""
