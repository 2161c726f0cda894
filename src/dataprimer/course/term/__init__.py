"""Combining several chapters' marks."""
