"""Backtests, and what is earned in them: the combination's weights and the ranges."""
