"""The parts of `tools/learn_values.py`."""
