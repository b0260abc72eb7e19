"""A network for each game, and the policy made from one."""
