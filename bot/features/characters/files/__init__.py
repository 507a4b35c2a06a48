"""Characters as JSON and CSV. Each game says what its columns are."""
