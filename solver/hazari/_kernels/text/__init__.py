"""Cards from and to bytes, many hands at once."""
