"""What one session leaves for the next, and who has claimed a branch."""
