"""The card odds: a hand's features, its odds from them, and the sums that fit those."""
