"""How the simulated class of copied_class.py is made. Tuning a detector to these files spoils it as a test."""
