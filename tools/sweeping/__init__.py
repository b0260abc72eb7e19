"""The parts of `sweep.py`. The tests share its late positions and its round trips."""
