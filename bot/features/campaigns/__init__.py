"""/campaign: founding one, its GMs, channels and house rules, whom and what it lets in, and its export."""
