"""Training configs and evaluation suites, installed as `pandemic_agents.configs`."""
