"""Queries, by subject. Each runs in its caller's transaction."""
