"""Spreading independent jobs over processes, or over Ray."""
