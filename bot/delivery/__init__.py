"""The outbox, out to Discord."""
