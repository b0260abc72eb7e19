"""How `setup.py` compiles the hot modules. `pandemic_env/_build.py` says which they are."""
