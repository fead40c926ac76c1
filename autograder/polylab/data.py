"""Finds the course's data files."""

from pathlib import Path

import numpy as np


def load_data(name: str) -> np.ndarray:
    """Read the array in `data/<name>`, a .npy file."""
    if not name.endswith(".npy"):
        raise ValueError(
            f"load_data reads .npy files. Open {name} yourself, at `polylab.data_path({name!r})`."
        )
    return np.load(data_path(name))


def data_path(name: str) -> Path:
    """Where `data/<name>` is: in the working directory or the nearest folder above it."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (path := folder / "data" / name).is_file():
            return path
    raise FileNotFoundError(
        f"data/{name} is missing. Keep the `data` folder of the assignment beside this notebook; "
        "on Colab, upload it in the Files panel."
    )
