"""Step 2: run a notebook in an isolated fork of a warm IPython."""
