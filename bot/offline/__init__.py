"""The real bot on an offline Discord: scripts, the browser table and the tests all play here."""
