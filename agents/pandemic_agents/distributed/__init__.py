"""Running independent jobs in several processes, or on Ray."""
