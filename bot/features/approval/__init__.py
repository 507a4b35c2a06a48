"""Sheets that wait for a GM's approval."""
