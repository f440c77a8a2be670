"""The built-in games, one package each. `seatview.registry` names them."""
