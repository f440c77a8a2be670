"""What a run is told: its settings, each game's preset, and the command's flags."""
