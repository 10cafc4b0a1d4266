"""Agents propose, test and review a change to the harness."""
