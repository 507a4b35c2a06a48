"""A whole fight, written out to be kept."""
