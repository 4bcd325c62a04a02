"""Keys a face."""

from ..rig import Rig


def key_face(rig: Rig) -> None:
    """By all its cues."""
