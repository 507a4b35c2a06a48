"""/npc: adding NPCs, and keeping them from fight to fight."""
