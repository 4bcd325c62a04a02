"""What the `.edits` file beside a source says to outputs that are not made by an import."""

from pathlib import Path

from ...files import edits_beside, read_text
from ...motion.motion import Motion
from ...notation.sources.edits_file import read_edits
from ...notation.sources.layers_file import layers_beside
from ...notation.stage.settings import Settings
from ...problems import Notice
from .read import with_saved_options


def settings_for_signs(source: Path, settings: Settings) -> tuple[Settings, list[Notice]]:
    """With the saved options, for an output that shows a score's signs and so none of its edits."""
    path = edits_beside(source)
    edits = read_edits(read_text(path) if path else "", str(path))
    left_out = Notice("these edits are not signs, and are left out", str(path))
    return with_saved_options(settings, edits, str(source)), [left_out] * is_edited(source)


def is_edited(source: Path) -> bool:
    """Whether anything is saved beside it that changes its movement after it is danced."""
    path = edits_beside(source)
    return bool(path and (read_edits(read_text(path), str(path)).lines or layers_beside(source)))


def is_duration_kept(motion: Motion) -> bool:
    """Whether its source was saved from an import with `keep_duration`."""
    saved = read_edits(motion.reading.edits if motion.reading else "", "")
    return bool(saved.options.get("keep_duration"))
