"""What networks need that is free of torch: features, presets, logits as a policy, and the shipped agents."""
