"""Drafts of scenarios, from a rule, a skill or a logged event."""
