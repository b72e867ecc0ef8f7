"""Planning inputs in tables that have a row for each programme."""
