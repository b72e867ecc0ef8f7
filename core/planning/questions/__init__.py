"""Planning inputs that are missing, look like slips, or do not tie out."""
