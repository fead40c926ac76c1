"""Step 3: turn what ran into points, hints and a status."""
