"""What users give to commands, configs and suites: settings, set-ups and agents' names."""
