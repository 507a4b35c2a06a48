"""Deadlines: counting towards them, and acting when they fall due."""
