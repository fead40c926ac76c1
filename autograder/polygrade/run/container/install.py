"""Run by the recipe: installs polygrade's requirements, then the instructor's libraries at their versions."""

import subprocess
import sys
from pathlib import Path


def pip(*arguments: str) -> bool:
    options = ["--no-cache-dir", "--disable-pip-version-check"]
    return subprocess.run([sys.executable, "-m", "pip", "install", *options, *arguments]).returncode == 0


def install_what_exists(pins: list[str]) -> None:
    """A Mac's or conda's environment holds some that Linux cannot have. Halving the list finds them."""
    if pins and not pip("--constraint", "versions.txt", *pins) and len(pins) > 1:
        install_what_exists(pins[: len(pins) // 2])
        install_what_exists(pins[len(pins) // 2 :])


if __name__ == "__main__":
    required = ["--requirement", "required.txt"]
    if not (pip(*required, "--constraint", "versions.txt") or pip(*required)):
        sys.exit("polygrade's own requirements could not be installed")
    install_what_exists(Path("versions.txt").read_text().split())
