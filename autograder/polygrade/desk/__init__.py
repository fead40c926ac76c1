"""`polygrade mark`: the marking desk, as a page and as a spreadsheet."""
