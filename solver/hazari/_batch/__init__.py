"""Many hands from files: readers, the chunk function, writers and the summary."""
