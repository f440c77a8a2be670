"""What runs a spec: games, worlds, nodes, the drivers, the codec and the rewards."""
