"""From tables to hands and deals, by a layout."""
