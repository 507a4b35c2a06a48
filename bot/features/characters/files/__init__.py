"""Characters as JSON, CSV, workbooks and forum sheets. Each game says what its columns are."""
