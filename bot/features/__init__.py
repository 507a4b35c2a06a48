"""One folder for each thing that a user does: its commands, buttons and handlers side by side."""
