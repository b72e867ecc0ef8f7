"""From a forecast to decisions: students, groups, teaching load, posts, revenue, levers."""
