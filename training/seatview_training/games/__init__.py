"""One module for each game, whose `PRESET` has the settings and features that suit it."""
