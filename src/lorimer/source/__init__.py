"""Reads .lorimer/ into a Harness."""
