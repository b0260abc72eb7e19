"""The rules of State of Emergency."""
