"""Small helpers that know nothing of games: names as typed, files, Ctrl-C and the console."""
