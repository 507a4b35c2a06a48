"""/server: what a server's managers decide for all of it."""
