"""Members who are away, by choice or because they keep missing deadlines."""
