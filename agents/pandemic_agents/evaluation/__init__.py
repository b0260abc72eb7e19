"""Seeded games between policies, and their statistics."""
