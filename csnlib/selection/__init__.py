"""Tuning methods and comparing them."""
