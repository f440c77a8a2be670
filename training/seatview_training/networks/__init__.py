"""Networks, the policies that they make, and their checkpoints."""
