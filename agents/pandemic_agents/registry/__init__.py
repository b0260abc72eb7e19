"""Finding an agent by its name."""
