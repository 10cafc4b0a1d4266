"""Baselines: the figures of the last tasks, kept to compare later ones with."""
