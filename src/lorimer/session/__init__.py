"""The state of one agent session."""
