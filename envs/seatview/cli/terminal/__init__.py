"""People at the terminal: `seatview play` and `seatview replay`."""
