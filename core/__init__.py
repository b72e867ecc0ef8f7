"""Everything that Intake Planner computes. No Qt is imported here."""

__version__ = "0.3.0"
