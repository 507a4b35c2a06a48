"""The games: plain data in, plain data and events out."""
