"""Ranking, metrics and sweeps."""
