"""Characters' pictures."""
