"""Exact answers, in plain Python."""
