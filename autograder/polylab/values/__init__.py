"""The values that checks handle: how they travel to the judge, and how messages show them."""
