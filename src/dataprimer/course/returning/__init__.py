"""Sending marks and feedback back to a learning platform."""
