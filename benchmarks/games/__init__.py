"""What is measured in each game. Each module defines `PLAN`."""
