"""The parts of the speed benchmarks."""
