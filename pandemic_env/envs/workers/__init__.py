"""Stepping the games of a `Batch` in several processes."""
