"""What an arrangement is worth, and the players who arrange by that."""
