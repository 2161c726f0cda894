"""The gradebook, and the pages that instructors and students read."""
