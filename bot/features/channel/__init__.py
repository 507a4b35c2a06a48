"""What the channel is shown of every command: results, the fight's prompt and nudges, and its board."""
