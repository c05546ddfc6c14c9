"""The language and the other preferences."""
