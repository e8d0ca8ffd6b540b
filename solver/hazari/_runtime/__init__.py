"""What any long job needs from the machine: files, threads, signals and progress."""
