"""What the Headmistress remembers, and what she notices because of it."""
