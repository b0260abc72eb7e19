"""What a training run saves: its config, its progress as JSON, and its tensors."""
