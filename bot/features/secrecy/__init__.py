"""What a GM has prepared, kept from the players."""
