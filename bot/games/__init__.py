"""One folder for each game, with all of it that is not a rule: commands, narration, lines and help."""
