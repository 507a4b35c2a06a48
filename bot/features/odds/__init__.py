"""/odds and /fight fair."""
