"""/character: the cast, imports and exports; and the store of templates."""
