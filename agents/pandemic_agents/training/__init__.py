"""Imitation and PPO. `config` and `record` need no torch, so that a mistake is found at once."""
