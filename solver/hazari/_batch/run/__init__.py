"""A run from its request to its result, with the checkpoint that lets it resume."""
