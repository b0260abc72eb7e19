"""The roles, Events, challenge and modes of In the Lab."""
