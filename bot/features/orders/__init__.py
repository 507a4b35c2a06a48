"""A player's orders, by command or button, and her standing orders."""
