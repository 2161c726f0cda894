"""Running one notebook under limits, and scoring its exercises."""
