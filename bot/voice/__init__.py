"""Events and state, turned into what people read."""
