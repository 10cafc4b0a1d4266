"""Editing the project's source and a person's own rules and templates, for the web app."""
