"""What a seat knows, and all that is computed from it."""
