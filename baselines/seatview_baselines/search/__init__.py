"""Search that works on any game, through its rules and its world sampler."""
