"""Reads what is drawn in a chart, and compares two charts. Pixels are never read."""
