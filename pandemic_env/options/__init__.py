"""What decides which game is dealt: options, mixtures, components and seeds."""
