"""What a run keeps on disk: its config, its record and its tensors."""
