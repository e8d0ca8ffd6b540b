"""What any long job needs from the machine: files, threads and a way to report progress."""
