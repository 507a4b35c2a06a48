"""/privacy: what is kept of a member, her copy of it, and its erasure."""
