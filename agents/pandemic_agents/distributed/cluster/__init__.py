"""Running jobs on Ray. Only `workers.use_ray` imports this package, and so Ray."""
