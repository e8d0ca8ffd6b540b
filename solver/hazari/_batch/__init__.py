"""A batch: files of hands are read, solved, judged and written."""
