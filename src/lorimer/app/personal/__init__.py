"""The features that a person has for themselves, in every repository."""
