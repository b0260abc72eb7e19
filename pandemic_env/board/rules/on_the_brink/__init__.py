"""The roles, Events and challenges of On the Brink."""
