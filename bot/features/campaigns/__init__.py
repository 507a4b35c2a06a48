"""/campaign: founding one, its GMs, channels and house rules, and its export."""
