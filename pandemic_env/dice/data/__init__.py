"""The dice, the names of things and the action ids."""
