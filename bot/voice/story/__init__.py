"""What the bot remembers of fights, and the stories that it finds in them for the Headmistress's lines."""
