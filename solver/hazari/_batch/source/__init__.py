"""From bytes to tables of text. Nothing here decides what a column is for."""
