"""Stage 1, source: the bytes of each kind of file become tables of cells."""
