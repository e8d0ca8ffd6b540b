"""Solving hands, and what they add up to: players, matches, the shuffle and the score."""
