"""/character and /template: the cast, saved NPCs, imports and exports."""
