"""One file an explorer. Each defines a function with the file's own name."""
