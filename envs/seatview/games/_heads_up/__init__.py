"""What Kuhn and Leduc poker share: the words and the picture of two seats with one card each."""
