"""St. Trinians' Combat Hockey."""
