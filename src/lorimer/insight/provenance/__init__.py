"""Which agent made a commit, and what became of it."""
