"""One module for each game that has bots of its own. Each defines `BASELINES`."""
