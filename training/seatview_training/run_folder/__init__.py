"""What a run keeps in its folder, and when: checkpoints, scores, the journal and the curve."""
