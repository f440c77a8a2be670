"""The baseline `search`, which improves any policy that has `probabilities`."""
