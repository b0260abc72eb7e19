"""The parts of `tools/pretrain.py`."""
