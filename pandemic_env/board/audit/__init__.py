"""Random play that checks invariants, for the sweep and the tests. No rule depends on it."""
