"""What every game stands on: the contract, the view schema, seeded streams and the compiled engine."""
