"""The data as arrays: periods, the panel, and what was known at an origin."""
