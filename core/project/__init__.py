"""Everything that the user decided, as immutable values."""
