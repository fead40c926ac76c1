"""The course's helper: data, equations, plots and checks."""
