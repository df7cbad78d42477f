"""Where things are."""

import os
from pathlib import Path

CLIENTS = Path(__file__).resolve().parents[1]
BUILD = CLIENTS.parents[1] / "build" / "clients"
HIGHWATER = os.environ.get("HIGHWATER", str(BUILD.parent / "highwater"))
