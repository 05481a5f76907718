"""Worksheets, their instant checks, and the marking of submissions."""
