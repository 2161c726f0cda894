"""Personal exercises: a dataset for each student, with a planted truth."""
