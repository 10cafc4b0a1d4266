"""Paths, globs, git, atomic files, the log, flags, redaction and errors."""
