"""Exports a whole fight as HTML, BBCode or JSON, and reads an export back."""
