"""Charts, all drawn on one base."""
