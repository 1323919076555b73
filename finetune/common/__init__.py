"""What the training scripts share: flags, data, checkpoints, scoring and cards."""
