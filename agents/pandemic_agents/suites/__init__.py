"""Benchmark suites: fixed games, played by several agents, and the report that compares them."""
