"""`nudes render` with no add-on installed: blender -b --python scripts/render.py -- IN OUT ..."""

import sys
from importlib import import_module
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
arguments = sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []
sys.exit(import_module("nudes_addon.cli").main(["render", *arguments]))
