"""Before a class sees an assignment: releasing it, and measuring its tests."""
