"""The plan as files for people who do not have the app."""
