"""Step 5: feedback pages, the class report and exports."""
