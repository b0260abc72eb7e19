"""The environments: PettingZoo's AEC and parallel, Gymnasium's single and vector, and batches."""
