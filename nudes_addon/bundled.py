"""What comes with the package: its presets, and the manifest that gives its version."""

import tomllib
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# An installed copy holds them, and a checkout has them beside it.
_FOLDER = next(f for f in (_PACKAGE / "presets", _PACKAGE.parent / "presets") if f.is_dir())


def presets(kind: str, suffix: str) -> dict[str, Path]:
    """By name."""
    return {path.stem: path for path in sorted((_FOLDER / kind).glob(f"*{suffix}"))}


def version() -> str:
    manifest = _FOLDER.with_name("blender_manifest.toml").read_text(encoding="utf-8")
    return str(tomllib.loads(manifest)["version"])
