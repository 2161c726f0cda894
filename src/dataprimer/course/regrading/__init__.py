"""Carrying an instructor's marks from earlier gradings into a new one."""
