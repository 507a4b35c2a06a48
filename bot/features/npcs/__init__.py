"""/npc and /template: adding NPCs, keeping them from fight to fight, and saving kinds of them."""
