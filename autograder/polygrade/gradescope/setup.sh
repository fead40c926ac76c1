#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)
python=python3
if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    python=python3.11
fi
export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install -y "$python" "$python-venv" libseccomp2
"$python" -m venv "$source/../venv"
"$source/../venv/bin/python" -m pip install -r "$source/requirements.txt"
"$source/../venv/bin/python" -m compileall -q "$source/lib"
"$source/../venv/bin/python" -c 'import matplotlib.pyplot'  # builds the font cache
