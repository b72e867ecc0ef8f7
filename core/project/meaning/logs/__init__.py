"""What a season's log means as an office keeps it: its figures, its gaps, and its last day."""
