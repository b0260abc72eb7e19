"""Random play under the invariants, for the sweep and the tests. No rule depends on it."""
