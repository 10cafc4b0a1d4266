"""Plans: requirements, design and tasks."""
