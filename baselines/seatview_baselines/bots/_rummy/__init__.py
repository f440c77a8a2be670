"""What the experts of gin rummy and contract rummy share."""
