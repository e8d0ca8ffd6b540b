"""Each command's arguments, and the library call that it makes."""
