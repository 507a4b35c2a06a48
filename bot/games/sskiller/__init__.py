"""SSKiller."""
