"""/gm: rulings, corrections, undo and rewind."""
