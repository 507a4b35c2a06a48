"""Backups, copying, the process lock and SQLite's upkeep."""
