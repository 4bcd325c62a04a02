"""Where the bundled presets are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# An installed copy holds them, and a checkout has them beside it.
_FOLDER = next(f for f in (_PACKAGE / "presets", _PACKAGE.parent / "presets") if f.is_dir())


def presets(kind: str, suffix: str) -> dict[str, Path]:
    """By name."""
    return {path.stem: path for path in sorted((_FOLDER / kind).glob(f"*{suffix}"))}
