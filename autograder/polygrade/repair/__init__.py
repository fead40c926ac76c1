"""Step 1: find a student's notebooks and rebuild them on the master."""
