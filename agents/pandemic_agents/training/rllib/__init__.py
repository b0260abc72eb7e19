"""Masked multi-agent PPO by RLlib, on the AEC environment. It needs both extras."""
