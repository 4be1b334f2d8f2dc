"""The kinds of file, each read or written by a module of its own."""
