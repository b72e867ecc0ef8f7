"""The lines of a budget: their sides and totals, and which of them the plan takes."""
