"""The four ways in: AEC, Parallel, the Gymnasium seat and the self-play batch."""
