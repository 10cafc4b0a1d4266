"""Compiles the source for every target, and imports what a repository already has."""
