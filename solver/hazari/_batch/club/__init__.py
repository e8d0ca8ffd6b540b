"""Named players: each one's totals, luck and mistakes, and the matches that they played."""
