"""Results in words, in a notebook and as a table."""
