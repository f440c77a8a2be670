"""Studies: games by variants by seeds, from one file to a table and a figure."""
