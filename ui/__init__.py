"""The window. No mathematics is done here."""
