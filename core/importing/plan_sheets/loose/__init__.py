"""Planning inputs that stand in no table of programmes: norms, prices and budgets."""
