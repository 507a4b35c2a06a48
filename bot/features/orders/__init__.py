"""A player's orders, by command or button, and standing orders."""
