"""Collecting correctly credited trajectories, for our PPO and for an algorithm of your own."""
