"""Tokens and cost, from the agents' transcripts."""

TOKENS = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")
