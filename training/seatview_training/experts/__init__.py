"""The recipes of the experts. A game's module has `make(folder, effort)`, which fills an empty folder."""
