"""/fight: the lobby, beginning, moving and ending a fight, and its status."""
