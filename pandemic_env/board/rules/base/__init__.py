"""The roles and Events of the base box."""
