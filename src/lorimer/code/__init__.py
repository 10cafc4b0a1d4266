"""Facts about source files."""
