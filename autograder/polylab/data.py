"""Finds the course's data files."""

from pathlib import Path

import numpy as np


def load_data(name: str) -> np.ndarray:
    """Read the array in `data/<name>`, from the working directory or the nearest folder above it."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (path := folder / "data" / name).is_file():
            return np.load(path)
    raise FileNotFoundError(
        f"data/{name} is missing. Keep the `data` folder of the assignment beside this notebook; "
        "on Colab, upload it in the Files panel."
    )
