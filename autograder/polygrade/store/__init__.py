"""Step 4: write results to nbgrader's gradebook and folders, and read them back."""
