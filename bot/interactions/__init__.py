"""Discord in: slash commands, buttons, forms and autocomplete, and their private replies."""
