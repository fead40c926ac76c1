"""A course folder: its settings, its layout and its master notebooks."""
