"""/campaign: founding one, and its GMs, channels, house rules and calendar."""
