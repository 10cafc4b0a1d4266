"""Tokens and cost, from the agents' transcripts."""
