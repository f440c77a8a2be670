"""What is kept of a game that has been played: its log, its replay and each seat's history."""
