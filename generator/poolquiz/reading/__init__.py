"""Reads what people type and save."""
