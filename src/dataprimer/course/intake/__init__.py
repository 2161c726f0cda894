"""From a download to rows of the gradebook: whose each file is, and which one counts."""
