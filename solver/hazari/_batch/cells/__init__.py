"""What single cells say, a column of them at a time: cards, names and words."""
