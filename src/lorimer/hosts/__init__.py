"""What each coding agent reads, and how it talks to hooks."""
