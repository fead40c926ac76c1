"""Learning management systems: their downloads, rosters and grade files."""
