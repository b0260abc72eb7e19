"""Running jobs on Ray. Only `workers.use_ray` imports this package, so Ray stays optional."""
