"""/say and portraits: speaking in character, aloud or in a whisper."""
