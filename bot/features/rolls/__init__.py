"""Rolls in a scene: /roll, and a GM's call for rolls."""
