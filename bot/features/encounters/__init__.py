"""/encounter: fights that the GM prepares in secret."""
