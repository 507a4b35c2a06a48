"""The commands of SSKiller alone."""
