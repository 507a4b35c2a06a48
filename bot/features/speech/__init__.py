"""/say: speaking in character, aloud or in a whisper."""
