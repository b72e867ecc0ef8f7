"""The window for events on a map, apart from the admissions steps."""
