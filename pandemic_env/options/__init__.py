"""What decides which game is dealt: options, mixtures of them, component values and seeds."""
