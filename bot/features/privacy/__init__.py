"""/privacy: what is kept of a member, a copy of it, and its erasure."""
